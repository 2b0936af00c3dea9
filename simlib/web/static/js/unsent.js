// Cards that have been clicked but not yet sent, kept in the browser so that a reload loses none.

/** They belong to one version of one table. @template T */
export class Unsent {
  /** @param {string} name @param {string} version */
  constructor(name, version) {
    this.name = `unsent ${name}`;
    this.version = version;
  }

  /** @returns {T | null} */
  read() {
    const kept = JSON.parse(localStorage.getItem(this.name) ?? "null");
    return kept?.version === this.version ? kept.cards : null;
  }

  /** @param {T} cards */
  keep(cards) {
    localStorage.setItem(this.name, JSON.stringify({ version: this.version, cards }));
  }

  forget() {
    localStorage.removeItem(this.name);
  }
}
