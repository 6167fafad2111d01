// The code that may stand around a row's piles. None of it changes their values or their order.

/**
 * @typedef {object} Wrapper
 * @property {RegExp} open
 * @property {RegExp} close
 * @property {boolean} holdsPiles false if it may only hold another wrapper: `new Int32Array([4])`
 *   is a row of one pile, but `new Int32Array(4)` is four zeros
 */

const { raw } = String;

const TYPE_ARGUMENTS = raw`(?:<[\w\s:,]*>)?`;
const CPP_CONTAINER = raw`(?:(?:static|const|constexpr) )*(?:std::)?(?:vector|array|deque|list|valarray|initializer_list)${TYPE_ARGUMENTS}(?:\s*\w+)?\s*`;
const TYPED_ARRAY = raw`(?:Big)?(?:Int|Uint|Float)\d+Array`;
const NUMPY_TYPE = raw`(?:dtype ?= ?)?["']?(?:\w+\.)?(?:u?int|float|long|double|object)\d*["']?`;
const PANDAS_NAME = raw`name ?= ?["'][^"']*["']`;

/**
 * @param {boolean} holdsPiles
 * @param {string} close a pattern
 * @param {string[]} opens patterns
 * @returns {Wrapper[]}
 */
const wrappers = (holdsPiles, close, opens) =>
  opens.map((open) => ({ open: new RegExp(open, "y"), close: new RegExp(close, "y"), holdsPiles }));

/** The first that matches is taken, so Go's `[]int{` comes before a bare `[`. */
export const WRAPPERS = [
  ...wrappers(true, raw`\}`, [
    raw`\[(?:\d+|\.\.\.)?\]\w+ ?\{`, // Go
    raw`\([\w ]+\[\d*\]\) ?\{`, // C's compound literal
    raw`\w[\w ]{0,80}\[\d*\]\s*\{`, // `new int[] {` in Java, and `int a[4]{` in C++
    raw`${CPP_CONTAINER}\{`,
    raw`\{`,
  ]),
  ...wrappers(true, raw`\]`, [
    raw`(?:Array|${TYPED_ARRAY})?\(\d+\) \[`, // JavaScript's consoles print the length first
    raw`(?:Array |vec! ?|&)?\[`,
  ]),
  ...wrappers(true, raw`\)`, [
    raw`(?:c|list) ?\(`, // R
    raw`(?:java\.util\.)?(?:Arrays\.asList|(?:List|(?:Int|Long)?Stream)\.of)\(`,
    raw`(?:Array|${TYPED_ARRAY})\.of\(`,
    raw`(?:new )?Array\((?=[^,()]*,\s*[-+\d])`, // with one argument, that is the length
    raw`(?:list|mutableList|array|intArray|longArray)Of\(`, // Kotlin
    raw`(?:vec!)?\(`,
  ]),
  ...wrappers(false, raw`(?:,\s*(?:${NUMPY_TYPE}|${PANDAS_NAME})\s*){0,2}\)`, [
    raw`(?:array\.)?array\(["'][bhilq]["'],`, // Python's array module
    raw`(?:(?:np|numpy|pd|pandas|torch)\.)?(?:array|asarray|Series|Index|tensor)\(`,
    raw`(?:tuple|deque|as\.integer|as\.numeric|Object\.freeze|Vec(?:Deque)?::from|std::to_array)\(`,
    raw`(?:new ${TYPED_ARRAY}|(?:Array|${TYPED_ARRAY})\.from)\(`,
    raw`new (?:ArrayList|LinkedList)${TYPE_ARGUMENTS}\(`,
    raw`${CPP_CONTAINER}\(`,
  ]),
  // A list that is quoted, as in a CSV file or in Markdown.
  ...wrappers(false, "[\"'`]+", ["[\"'`]+(?=\\s*[[({])"]),
];

/** What may follow a wrapper's closing bracket. */
export const CONVERSION = /\.(?:to_vec|to_owned|into|tolist|toArray)\(\)|as const\b/y;
