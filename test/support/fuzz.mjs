import fc from "fast-check";

/** Seeded and quick. FUZZ_SECONDS turns each property into a search with a fresh seed. */
export const fuzzing = (numRuns = 500) =>
  process.env.FUZZ_SECONDS
    ? { numRuns: 1e9, interruptAfterTimeLimit: process.env.FUZZ_SECONDS * 1000 }
    : { numRuns, seed: 20270102 };

const fragments = [
  ...[
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "   ",
    "    ",
    "\t",
    "\0",
    "\x1b[2J",
    "\u2028",
    "\ufeff",
    "\ud800",
    "\u00a0",
    "😀",
  ],
  ...[
    "---",
    "\n---\n\n",
    "***",
    "===",
    "[You]",
    "[Facilitator]\n\n",
    "[Summary]",
    "[ui]",
    "— [You]",
    "> ",
    "- ",
    "1. ",
    "# ",
  ],
  ...[
    "> [Discuss] ",
    "<!--",
    "-->",
    '<!-- discuss {"n":9,"at":"x","used":0} -->',
    "<!-- discuss ",
    "[x]: http://a",
    "[x]",
  ],
  ...["```", "````", "~~~", "```js\n", "`", "``", "\\", "|", "|-|-|", "&", "&lt;", "&amp;", "&#10;", "&#", ";", "]:"],
  ...["<img src=x>", "<script>", "<div>", "</div>", "<?", "![a](http://a)", "![", "](", ")", "<http://a>", "http://a/"],
  ...["Action 1: ", "Action: ", "Actions:", "none", "Evidence: ", "a.ts:1 ", "**", "I AM HAPPY FOR NOW!!!", "word"],
  ...["Evidence:\n", "Actions:\n- ", "| Action |\n|-|\n", "✅ ", " (withdrawn)", "@ui ", "`x` in ", ". ", '"', "; "],
];

/** Text made of the things that mean something to markdown, to the log or to the minutes. */
export const awkwardText = fc
  .array(
    fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...fragments) }, fc.string({ unit: "binary", maxLength: 4 })),
    {
      maxLength: 30,
      size: "max",
    },
  )
  .map((parts) => parts.join(""));
