// What the server sends of a real table. `web/real_table.py` is the other half.

type Slot = {
  number: number;
  group: string;
  place: number;
  may_repeat: boolean;
  is_needed: boolean;
  is_placed: boolean;
};
type Entry = { seat: number | null; text: string };
type EnteredHand = {
  deal: Record<number, string>;
  entries: Entry[];
  is_over: boolean;
  shown: Record<number, string>;
  result: number[] | null;
};
type OfferedMove = Move & { is_likely: boolean; signal: string };
type Offer = { seat: number; moves: OfferedMove[] };
type Unshown = { seat: number; size: number; known: string[]; pile: string };
type Question = { text: string; at: number; seat: number | null; verb: string; replaces: boolean };
type RealTable = Sitting &
  EnteredHand & {
    hand: number;
    has_score: boolean;
    seat: number;
    dealer: number | null;
    names: string[];
    cards: string[];
    slots: Slot[];
    entry_verbs: (string | null)[];
    scene: Scene | null;
    step: number | null;
    question: Question | null;
    offers: Offer[];
    claim: (Unshown & { words: string }) | null;
    may_be_over: boolean;
    ending: Ending | null;
    lines: string[];
    unshown: Unshown[];
    can_undo: boolean;
    notice: string;
  };
