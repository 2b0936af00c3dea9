"""The referee for Avinas."""

from typing import ClassVar

from tests.rulebook.referees.referee import SUITS, Referee, noun, suit, verb

PLAIN = ["A", "10", "K", "9", "8", "7"]  # from the top
PACK = [rank + suit for rank in [*PLAIN, "Q", "J"] for suit in SUITS]
POINTS = {"A": 11, "10": 10, "K": 4, "Q": 3, "J": 2}
SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"]


class OutOfTurns(Exception):
    pass


def trumps_of(suit):
    """From the top."""
    courts = ["Qs", "Qh", "Qd", "Jc", "Js", "Jh", "Jd"]
    return ["Qc", "7" + suit, *courts, *(rank + suit for rank in PLAIN[:-1])]


def pips_for(points):
    """What defenders take for losing with so many points. Declarers take double."""
    return 1 if points >= 31 else 2 if points else 3


class Avinas(Referee):
    DEFAULTS: ClassVar = {
        "shutout": "twelve_loses",
        "false_bids": True,
        "bid": "suit",
        "stopping": True,
        "max_turns": 1000,
        "max_hands": 1000,
    }
    LEVELS = (
        ("kind", ["sevens", "no-sevens"]),
        ("contract", ["none", "points", "knock", "knock-back"]),
        ("decided_by", ["nothing", "rams", "pips", "shutout"]),
    )
    BRANCHES = (
        *(f"{sevens} sevens" for sevens in range(5)),
        *(f"{contract} {end}" for contract in LEVELS[1][1][1:] for end in ("made", "failed")),
        *(f"defenders take {pips} pips" for pips in (1, 2, 3)),
        *(f"declarers take {pips} pips" for pips in (2, 4, 6)),
        "partner knocks",
        "second defender knocks back",
        "knock lost on the last trick",
        "all passed",
        "false bid",
        "stop",
        "stop short of 61",
        "face-down lead",
        "face-up lead with no trump",
        "60 all",
        "rams cancelled",
        "match decided by rams",
        "match decided by pips",
        "shutout under twelve_loses",
        "shutout under none_loses",
        "side with 12 wins on rams",
        "capped hand",
        "capped match",
    )

    def __init__(self, *args):
        super().__init__(*args)
        self.rams, self.pips, self.decided_by = [0, 0], [0, 0], "nothing"

    def count_sides(self):
        return 2

    def record(self, seats, **facts):
        for seat in seats:
            for name, value in facts.items():
                self.facts[seat][name] = value

    def ask(self, seat, moves):
        if self.turns == self.rules["max_turns"]:
            raise OutOfTurns
        move = super().ask(seat, moves)
        self.turns += move != "lead face down"
        return move

    def team(self, seat):
        return [seat % 4, (seat + 2) % 4]

    def appoint(self, declarer):
        self.declarer = declarer
        self.record(self.seats, declarer=0, declaring=0)
        self.record([declarer], declarer=1)
        self.record(self.team(declarer), declaring=1)
        self.record(self.seats, contract="points")

    def name_trumps(self, suit):
        self.trumps = trumps_of(suit)
        for facts, hand in zip(self.facts, self.hands, strict=True):
            facts["trumps_held"] = sum(card in self.trumps for card in hand)

    def suit_in_play(self, card):
        return "trumps" if card in self.trumps else suit(card)

    def following(self, seat, led):
        hand = self.hands[seat]
        return [card for card in hand if self.suit_in_play(card) == led] or hand

    def lead(self, seat, number):
        cards = self.following(seat, "trumps") if number <= 2 else self.hands[seat]
        if number != 2 or cards[0] in self.trumps:
            return self.ask_card(seat, "play", cards)
        move = self.ask(seat, ["lead face down", *(f"play {card}" for card in cards)])
        if verb(move) == "play":
            self.meet("face-up lead with no trump")
            return noun(move)
        self.meet("face-down lead")
        self.record([seat], led_face_down=1)
        return self.ask_card(seat, "play", cards)

    def play_trick(self, leader, number):
        """Play trick `number`, counted from 1, and give its winner."""
        order = [(leader + step) % 4 for step in self.seats]
        trick = [self.lead(leader, number)]
        led = "trumps" if number <= 2 else self.suit_in_play(trick[0])
        for seat in order[1:]:
            trick.append(self.ask_card(seat, "play", self.following(seat, led)))
        for seat, card in zip(order, trick, strict=True):
            self.hands[seat].remove(card)
        ranking = self.trumps + [rank + suit(trick[0]) for rank in PLAIN]
        best = next(card for card in ranking if card in trick)
        winner = order[trick.index(best)]
        points = sum(POINTS.get(card[:-1], 0) for card in trick)
        for seat in self.team(winner):
            self.facts[seat].update(tricks=1, card_points=points)
        return winner

    def points(self, seat):
        return self.facts[seat % 4]["card_points"]

    def conclude(self, made, kind, amount):
        loser = self.declarer + made
        self.record(self.seats, made=made)
        self.record(self.team(loser), **{kind: amount})
        self.scores[loser % 2], self.scores[1 - loser % 2] = -amount, amount
        self.meet(f"{self.facts[0]['contract']} {'made' if made else 'failed'}")
        self.meet("60 all", self.points(0) == self.points(1) == 60)

    def first_to(self, call, seats):
        return next((seat for seat in seats if self.ask(seat, ["pass", call]) == call), None)

    def play_sevens_game(self, sevens):
        declarer, seven = sevens[-1]
        self.appoint(declarer)
        self.name_trumps(suit(seven))
        stake = len(sevens)
        knocker = self.first_to("knock", self.team(declarer))
        if knocker is not None:
            stake *= 2
            self.record([knocker], knocked=1)
            self.record(self.seats, contract="knock")
            self.meet("partner knocks", knocker != declarer)
            answerer = self.first_to("knock back", self.team(declarer + 1))
            if answerer is not None:
                stake *= 2
                self.record([answerer], knocked_back=1)
                self.record(self.seats, contract="knock-back")
                self.meet("second defender knocks back", answerer != (declarer + 1) % 4)
        leader = declarer
        for number in range(1, 9):
            leader = self.play_trick(leader, number)
            if knocker is not None and leader not in self.team(declarer):
                self.meet("knock lost on the last trick", number == 8)
                break
        if knocker is None:
            made = self.points(declarer) >= 61
        else:
            made = self.facts[declarer]["tricks"] == 8
            self.record([knocker], knock_made=made)
        self.conclude(made, "rams", stake if made else 2 * stake)

    def length(self, seat, named):
        if self.rules["bid"] == "trumps":
            return sum(card in trumps_of(named) for card in self.hands[seat])
        return sum(suit(card) == named for card in self.hands[seat])

    def play_no_sevens_game(self):
        declarer, bid = None, 0
        for seat in self.seats:
            longest = max(self.length(seat, named) for named in SUITS)
            bids = range(bid + 1, (8 if self.rules["false_bids"] else longest) + 1)
            move = self.ask(seat, ["pass", *(f"bid {number}" for number in bids)])
            if move != "pass":
                declarer, bid = seat, int(noun(move))
                self.record([seat], bid=bid)
                self.appoint(seat)  # until outbid, which matters if the hand is capped first
        if declarer is None:
            self.meet("all passed")
            return "passed"
        names = [f"name {name}" for name in SUIT_NAMES if self.length(declarer, name[0]) >= bid]
        move = self.ask(declarer, names or ["admit a false bid"])
        if not names:
            self.meet("false bid")
            self.record([declarer], false_bid=1)
            self.conclude(False, "pips", 6)
            return None
        self.name_trumps(noun(move)[0])
        leader = declarer
        for number in range(1, 9):
            leader = self.play_trick(leader, number)
            may_stop = self.rules["stopping"] and number < 8
            if may_stop and self.ask(declarer, ["stop", "play on"]) == "stop":
                self.record([declarer], stopped=1)
                self.meet("stop" if self.points(declarer) >= 61 else "stop short of 61")
                break
        made = self.points(declarer) >= 61
        pips = pips_for(self.points(declarer + 1)) if made else 2 * pips_for(self.points(declarer))
        self.meet(f"{'defenders' if made else 'declarers'} take {pips} pips")
        self.conclude(made, "pips", pips)
        return None

    def play_hand(self):
        pack, self.turns = list(PACK), 0
        self.hands = [self.deal(pack, 8) for _ in self.seats]
        looked_at = [(seat, self.hands[seat][place]) for place in (3, 7) for seat in self.seats]
        sevens = [(seat, card) for seat, card in looked_at if card[0] == "7"]
        kind = "sevens" if sevens else "no-sevens"
        self.record(self.seats, kind=kind, sevens=len(sevens), contract="none")
        self.meet(f"{len(sevens)} sevens")
        try:
            return self.play_sevens_game(sevens) if sevens else self.play_no_sevens_game()
        except OutOfTurns:
            return "capped"

    def settle(self):
        for seat in (0, 1):
            self.rams[self.side(seat)] += self.facts[seat]["rams"]
            self.pips[self.side(seat)] += self.facts[seat]["pips"]
        cancelled = min(self.rams)
        self.rams = [rams - cancelled for rams in self.rams]
        self.meet("rams cancelled", cancelled)
        if max(self.pips) < 12:
            return None
        loser = with_twelve = self.pips.index(max(self.pips))
        if min(self.pips) == 0:
            self.decided_by = "shutout"
            if self.rules["shutout"] == "none_loses":
                loser = 1 - with_twelve
            self.meet(f"shutout under {self.rules['shutout']}")
        elif any(self.rams):
            self.decided_by, loser = "rams", self.rams.index(max(self.rams))
            self.meet("side with 12 wins on rams", loser != with_twelve)
        else:
            self.decided_by = "pips"
        self.meet(f"match decided by {self.decided_by}")
        self.totals[1 - loser] = 1
        return self.totals

    def match_row(self, side):
        return {
            "score": self.totals[side],
            "decided_by": self.decided_by,
            "rams": self.rams[side],
            "pips": self.pips[side],
        }
