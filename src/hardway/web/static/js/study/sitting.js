// The cards that are left and the answers given. It touches neither the page nor the network.
//
// An ask is one showing of a card: `{ card }`. Once answered it also holds the `seed`, `seen` and
// `turns` that it was answered under, so that it can come back, after Again or an undo, without
// the server's help.
import { newId } from "../api.js";

const RETURN_AFTER = 10; // cards between an Again and its return
const LONGEST_MS = 10 * 60 * 1000; // past this the learner walked away

export class Sitting {
  /** In a Test, `earlier` are the first round's misses, and `kept` the cards logged as mistakes. */
  constructor({ mode, asks, answers = [], id = newId(), earlier = [], kept = [] }) {
    Object.assign(this, { mode, asks, answers, id, earlier, kept });
  }

  /** This round's wrong answers. */
  get wrong() {
    return this.answers.filter(({ grade }) => grade === "again");
  }

  /** The wrong answers of a Test's first round. */
  get misses() {
    if (this.mode !== "test") return [];
    return this.earlier.length ? this.earlier : this.wrong;
  }

  /** A round of the questions that are still wrong. */
  retry() {
    const asks = this.wrong.map(({ ask }) => ({ card: ask.card }));
    return new Sitting({ mode: this.mode, asks, earlier: this.misses, kept: this.kept });
  }

  get current() {
    return this.asks[0];
  }

  /** Cards that will not be asked again. */
  get done() {
    return this.answers.filter((answer) => !answer.returns).length;
  }

  get total() {
    return this.done + this.asks.length;
  }

  /** Days until the card is due, by grade; undefined in Cram and Test. */
  outcomes(card) {
    return (this.current.turns ?? card.turns)[0];
  }

  /** Answer the current ask with `{ grade, ms, typed }`. */
  answer(card, given) {
    const days = this.outcomes(card)?.[given.grade];
    const ask = { seed: card.seed, seen: card.seen, turns: card.turns, ...this.asks.shift() };
    const id = `${ask.seed}~${newId()}`;
    const returns = given.grade === "again" && this.mode !== "test";
    if (returns) {
      const turns = ask.turns.length > 1 ? ask.turns.slice(1) : ask.turns;
      this.asks.splice(RETURN_AFTER, 0, { ...ask, seen: id, turns, again: true });
    }
    const ms = Math.min(given.ms, LONGEST_MS);
    const answer = { ...given, ms, id, ask, days, returns, ladder: card.ladder };
    this.answers.push(answer);
    return answer;
  }

  /** Put the last answer's card back on top. */
  undo() {
    const answer = this.answers.pop();
    this.asks = [answer.ask, ...this.asks.filter((ask) => ask.card !== answer.ask.card)];
    return answer;
  }

  /** Leave out a card that is gone, or that was answered elsewhere. */
  drop(card) {
    this.asks = this.asks.filter((ask) => ask.card !== card);
  }

  /** Forget an answer that the server refused, and any return that it caused. */
  forget(id) {
    const answer = this.answers.find((each) => each.id === id);
    this.answers = this.answers.filter((each) => each !== answer);
    if (answer) this.drop(answer.ask.card);
  }

  /** Days until the first of the answered cards is due; Infinity when none will be. */
  get soonest() {
    const latest = new Map(this.answers.map((answer) => [answer.ask.card, answer.days]));
    return [...latest.values()].reduce((first, days) => Math.min(first, days ?? first), Infinity);
  }
}
