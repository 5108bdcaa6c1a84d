// What the browser knows of a run, and what the user is looking at.

const TIMELINE_FRAMES = 120;
const PICTURES_EACH_SIDE = 12;
const PICTURES_A_REQUEST = 6;
const MAX_PICTURES = 400;

export class Store {
  frames = new Map();
  pictures = new Map();
  status = { frames: 0 };
  index = 0;
  object = "";
  following = true;
  #fetching = false;

  constructor(structure, { act, get }, draw) {
    Object.assign(this, { structure, act, get, draw });
    this.nodes = new Map(structure.nodes.map((node) => [node.qid, node]));
    this.qid = structure.nodes[0].qid;
  }

  /** The indices that the timeline covers: the page that holds the current frame. */
  get page() {
    const first = this.index - (this.index % TIMELINE_FRAMES);
    return indices(first, Math.min(first + TIMELINE_FRAMES, this.status.frames));
  }

  get answer() {
    const answers = this.answers(this.qid);
    return answers.find((each) => each.object === this.object) ?? answers[0];
  }

  /** The [offset, qid] pairs that the chosen node saw, or else will see. */
  get context() {
    return this.answer?.context ?? this.nodes.get(this.qid).context;
  }

  answers(qid, index = this.index) {
    return this.frames.get(index)?.answers.filter((answer) => answer.qid === qid) ?? [];
  }

  choose({ qid = this.qid, index = this.index, object = this.object }) {
    Object.assign(this, { qid, object, following: this.following && index === this.index });
    this.index = Math.max(0, index);
    this.draw();
  }

  receive({ revision, frames = {}, pictures = {} }) {
    for (const [index, frame] of Object.entries(frames)) {
      this.frames.set(Number(index), { ...frame, revision });
    }
    for (const [index, url] of Object.entries(pictures)) this.pictures.set(Number(index), url);
    for (const index of [...this.pictures.keys()].slice(0, -MAX_PICTURES)) this.pictures.delete(index);
  }

  /** Ask for what is missing near the current frame, so that scrubbing seldom waits. */
  async fetchMissing() {
    if (this.#fetching || this.status.running) return;
    const frames = this.page.filter((i) => this.frames.get(i)?.revision !== this.status.revision);
    const distance = (i) => Math.abs(i - this.index);
    const pictures = indices(this.index - PICTURES_EACH_SIDE, this.index + PICTURES_EACH_SIDE + 1)
      .filter((i) => i >= 0 && i < this.status.frames && !this.pictures.has(i))
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, PICTURES_A_REQUEST);
    if (!frames.length && !pictures.length) return;
    this.#fetching = true;
    try {
      this.receive(await this.get("frames", { frames, pictures }));
    } finally {
      this.#fetching = false;
    }
    this.draw();
  }
}

/** One text for a node's answers, of which an object-wise node has several. */
export function joined(answers) {
  return answers.map((answer) => answer.text || "(empty)").join(" · ");
}

function indices(start, end) {
  return Array.from({ length: Math.max(0, end - start) }, (_, step) => start + step);
}
