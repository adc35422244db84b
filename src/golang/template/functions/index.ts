import { lazy } from '../../../common/memo.ts';
import { notEvaluated } from '../stop.ts';
import { BUILTINS } from './builtins.ts';
import { type Definition, variadic } from './define.ts';
import { DICTS } from './dicts.ts';
import { ENCODING } from './encoding.ts';
import { LISTS } from './lists.ts';
import { LOGIC } from './logic.ts';
import { NUMBERS } from './numbers.ts';
import { REGEX } from './regex.ts';
import { TEXT } from './text.ts';

/** Each has a variant such as `mustAppend` that returns an error where it panics, which is the same to a template. */
const WITH_MUST_VARIANT = `append push prepend first rest last initial reverse uniq without has slice compact deepCopy merge
  mergeOverwrite toJson toPrettyJson toRawJson regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit`;

/** The rest of what Argo CD offers: clocks, randomness, cryptography and functions that are seldom used. */
const NOT_EVALUATED = `call js hello ago date date_in_zone date_modify dateInZone dateModify duration durationRound htmlDate
  htmlDateInZone must_date_modify mustDateModify mustToDate now toDate unixEpoch abbrevboth initials randAlphaNum
  randAlpha randAscii randNumeric randInt randBytes swapcase shuffle wrap wrapWith adler32sum toDecimal add1f addf subf
  divf mulf maxf minf round b32enc b32dec chunk mustChunk bcrypt htpasswd genPrivateKey derivePassword buildCustomCert
  genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey encryptAES
  decryptAES uuidv4 semver urlParse urlJoin`;

const functions = lazy(listFunctions);

/** Undefined for a name that is no function in Argo CD, such as Helm's `include` and `tpl` or Sprig's `env`. */
export function findFunction(name: string): Definition | undefined {
  return functions().get(name);
}

function listFunctions(): Map<string, Definition> {
  const all = new Map(
    [BUILTINS, TEXT, NUMBERS, LISTS, DICTS, LOGIC, REGEX, ENCODING].flatMap((group) => Object.entries(group)),
  );
  for (const name of WITH_MUST_VARIANT.split(/\s+/)) {
    all.set(`must${name.charAt(0).toUpperCase()}${name.slice(1)}`, all.get(name) as Definition);
  }
  for (const name of NOT_EVALUATED.split(/\s+/)) {
    const decline = (): never => {
      throw notEvaluated(`the template function "${name}"`);
    };
    all.set(name, variadic([], 'any', decline));
  }
  return all;
}
