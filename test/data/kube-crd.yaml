# The definition of the custom resource in kube-objects.yaml.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: {type: object, required: [phase], properties: {phase: {type: string, enum: [Hot]}}}
            spec:
              type: object
              required: [fuel, heat, note]
              properties:
                fuel: {type: string, enum: [gas, wood], default: gas}
                heat: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 1400}
                ratio: {type: number}
                lit: {type: boolean}
                serial: {type: string, pattern: '^[a-z]+-\d+$', maxLength: 12}
                port: {x-kubernetes-int-or-string: true}
                note: {type: string, nullable: true}
                tags: {type: array, minItems: 1, x-kubernetes-list-type: set, items: {type: string}}
                labels: {type: object, additionalProperties: {type: string}}
                shelves:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, depth: {type: integer}}}
                steps:
                  type: array
                  items: {type: object, required: [minutes], properties: {minutes: {type: integer}}}
                bare: {type: object}
                open: {type: object, additionalProperties: true}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                mixed:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {door: {type: object, properties: {width: {type: integer}}}}
                logs:
                  type: array
                  x-kubernetes-preserve-unknown-fields: true
                  items: {type: object, properties: {day: {type: integer}}}
                tuning: {type: object, x-kubernetes-preserve-unknown-fields: true}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
