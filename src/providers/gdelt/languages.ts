import { lazy } from "../../base/lazy.js";

// The languages that GDELT reads, by its names for them, with their ISO 639-1 codes.
const LANGUAGES = `
  Afrikaans:af Albanian:sq Arabic:ar Armenian:hy Azerbaijani:az Bengali:bn Bosnian:bs Bulgarian:bg Catalan:ca Chinese:zh
  Croatian:hr Czech:cs Danish:da Dutch:nl English:en Estonian:et Finnish:fi French:fr Galician:gl Georgian:ka German:de
  Greek:el Gujarati:gu Hebrew:he Hindi:hi Hungarian:hu Icelandic:is Indonesian:id Italian:it Japanese:ja Kannada:kn
  Kazakh:kk Korean:ko Latvian:lv Lithuanian:lt Macedonian:mk Malay:ms Malayalam:ml Marathi:mr Mongolian:mn Nepali:ne
  Norwegian:no NorwegianNynorsk:nn Persian:fa Polish:pl Portuguese:pt Punjabi:pa Romanian:ro Russian:ru Serbian:sr
  Sinhalese:si Slovak:sk Slovenian:sl Somali:so Spanish:es Swahili:sw Swedish:sv Tamil:ta Telugu:te Thai:th Tibetan:bo
  Turkish:tr Ukrainian:uk Urdu:ur Vietnamese:vi
`;

const codes = lazy(
  () => new Map(Array.from(LANGUAGES.toLowerCase().matchAll(/(\w+):(\w+)/g), ([, name, code]) => [name, code])),
);

/** Empty for a name that is not known. */
export function languageCode(name: string): string {
  return codes().get(name.toLowerCase().replace(/\W/g, "")) ?? "";
}
