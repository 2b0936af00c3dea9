// What the server sends. `core/scene.py` and the `state` methods are the other half.

type Pack = { kind: "standard" | "topper" | "tarot" | "plain"; names: string[] };
type Card = { name: string | null; tag: string; is_spent: boolean };
type Zone = {
  label: string;
  shape: "stack" | "fan" | "row" | "strip" | "trick";
  cards: Card[];
  note: string;
  moves: string[];
  offers_cards: boolean;
};
type Seat = {
  name: string;
  hand: Card[];
  badges: string[];
  score: string;
  is_to_move: boolean;
  zones: Zone[];
};
type Lane = { name: string; before: number; now: number };
type Scene = {
  seats: Seat[];
  viewer: number;
  rows: Zone[][];
  facts: [string, string][];
  lanes: Lane[];
  target: number;
  prompt: string;
  remark: string;
};
type Frame = { scene: Scene; lines: string[] };
type Move = { name: string; verb: string; card: string | null };
type Draft = {
  scene: Scene;
  steps: string[];
  text: string;
  raised: Move[];
  moves: Move[];
  is_complete: boolean;
};
/** What can be clicked on a table. */
type Controls = {
  moves: Move[];
  raised: Move[];
  pick: (name: string) => void;
  unpick: (name: string) => void;
};
type Moment = { version?: string; hand?: number; step?: number };

type Choice = { game: string; players: number; rules: Record<string, string> };
type Sitting = {
  kind: "bots" | "real" | "record";
  version: string;
  choice: Choice;
  title: string;
  is_match: boolean;
  opponent: string;
  has_coach: boolean;
  pack: Pack;
};
type Ending = {
  headline: string;
  reasons: string[];
  lines: string[];
  rows: [string, string, string][];
  unit: string;
  is_last: boolean;
};
type BotTable = Sitting & {
  chosen_seat: number | null;
  hand: number;
  step: number;
  frame: Frame;
  log: string[];
  draft: Draft | null;
  ending: Ending | null;
  can_undo: boolean;
};

type Figure = { text: string; interval: string; value: number };
type HintedMove = {
  text: string;
  steps: string[];
  value: Figure;
  loss: Figure;
  is_close: boolean;
  why: string;
};
type CardLocation = {
  card: string;
  place: string;
  probability: number;
  at_random: number;
  is_certain: boolean;
};
type Whereabouts = {
  key_cards: { name: string; places: CardLocation[] }[];
  certain: { place: string; cards: CardLocation[] }[];
  likely: { place: string; cards: CardLocation[] }[];
};
type Hint = { moves: HintedMove[]; more: number; unit: string; whereabouts: Whereabouts | null };
type Judgement = {
  verdict: "best" | "close" | "mistake";
  loss: Figure;
  best: string;
  steps: string[];
  why: string;
  unit: string;
  loss_unit: string;
};
type Decision = { step: number; length: number; text: string };
type Review = {
  frames: Frame[];
  face_up: Seat[][];
  decisions: Decision[];
  scoring: string[];
  state: Sitting & { seat?: number; seats?: number };
};
type Reckoning = { unit: string; skill: Figure; promised?: Figure; luck?: Figure; result?: Figure };

type GameOption = {
  name: string;
  doc: string;
  usual: string;
  choices: string[];
  low: number;
  high: number;
};
type Game = {
  name: string;
  title: string;
  summary: string;
  pack: Pack;
  sample: string[];
  players: number[];
  usual_players: number;
  options: GameOption[];
  opponents: [string, string][];
  usual_opponent: string;
  has_dealer: boolean;
  has_coach: boolean;
  suggestion: { reason: string; rules: Record<string, string> } | null;
  scores: string[];
};
type SavedTable = {
  key: string;
  version: string;
  kind: Sitting["kind"];
  game: string;
  players: number;
  is_match: boolean;
  summary: string;
  time: number;
};
type Lobby = { games: Game[]; first: Choice | null; tables: SavedTable[] };
type RulesPage = { html: string; reference: [string, string][]; house_rules: [string, string][] };

type Child = Node | string | null | undefined | false | Child[];
