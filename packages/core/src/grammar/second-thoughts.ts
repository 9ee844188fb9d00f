const ASSENT = [
  "yes|yeah|yep|yup|ok|okay|sure|fine|alright|lgtm|approved?|proceed|continue|agreed?|perfect|love|great",
  "go (?:ahead|for|on|with)|(?:do|ship|build|keep|leave|like|want|send|give|hand) (?:it|this|that)",
  "carry on|keep going|get (?:going|started)|start (?:it|now)|works for me|that works",
  "(?:all|looks|sounds|is|it'?s|that'?s|we're|you're|i'm) (?:good|right|correct|happy)",
];
const REASSURANCE = [
  "(?:no|not an?) (?:problem|prob|worries|objections?|issues?|concerns?|changes?|questions?|rush|doubt)",
  "not at all|not bad|nothing else|why not|(?:don'?t|do not) (?:reject|cancel|stop|worry|mind)",
];
const HEDGE = [
  "wait|hold|hang on|later|yet|until|till|tomorrow|not now|not really|next (?:week|month)|defer|snooze|postpone",
  "but|unless|if|maybe|perhaps|actually|i meant?|kidding|joking|jk|never ?mind|nvm|scratch that|undo",
  "route|assign|reassign|not sure|don'?t know",
];

const SECOND_THOUGHTS = new RegExp(
  [
    "\\?|👍|✅|👌|:(?:\\+1|thumbsup|white_check_mark|ok_hand):",
    "^(?:just )?(?:go|start|good|correct|right|sorry|oops)\\W*$",
    `(?<!n'?t |not )\\b(?:${ASSENT.join("|")})\\b`,
    `\\b(?:${[...REASSURANCE, ...HEDGE].join("|")})\\b`,
  ].join("|"),
  "i",
);

/** Whether the words after a "no" may take it back, put it off or hedge it. */
export function hasSecondThoughts(words: string): boolean {
  return SECOND_THOUGHTS.test(words.replace(/[’‘ʼ]/g, "'"));
}

/** Whether a command is given outright. One that is asked, trails off or is in a code block must change nothing. */
export function isMeant(text: string): boolean {
  return !/[?？…]|\.\.|```/.test(text);
}
