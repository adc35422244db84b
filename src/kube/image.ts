export function splitImage(image: string): { name: string; tag: string } {
  const [tagged = ''] = image.split('@');
  const colon = tagged.lastIndexOf(':');
  return colon > tagged.lastIndexOf('/')
    ? { name: tagged.slice(0, colon), tag: tagged.slice(colon + 1) }
    : { name: tagged, tag: '' };
}
