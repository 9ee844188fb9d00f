/** Forms that a stemmer cannot join. Those that are also common nouns, such as "saw" and "left", are left out. */
const IRREGULAR = `
  become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
  choose chose chosen, come came, deal dealt, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
  fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
  freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hear heard, hide hid hidden,
  hold held, keep kept, know knew known, lead led, learn learnt, lend lent, lose lost, make made, mean meant, meet met,
  pay paid, ride rode ridden, run ran, say said, see seen, seek sought, sell sold, send sent, show shown, sing sang sung,
  sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam swum,
  take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke woken,
  wear wore worn, win won, withdraw withdrew withdrawn, write wrote written,
  child children, man men, woman women, person people, foot feet, tooth teeth, mouse mice, index indices`;

const FORMS = new Map(
  IRREGULAR.split(",")
    .map((family) => family.trim().split(" "))
    .flatMap((forms) => forms.map((form) => [form, forms] as const)),
);

/** "What did we buy?" should find "We bought a plotter", so the other forms of its words are added to a query. */
export function withWordForms(query: string): string {
  const words = query.toLowerCase().match(/\p{L}+/gu) ?? [];
  return [query, ...words.flatMap((word) => FORMS.get(word) ?? [])].join(" ");
}
