"""What the referees for Scribblage and cribbage share: the play, the show and the board."""

from itertools import combinations

from tests.rulebook.referees.referee import STANDARD, Referee, rank, suit, without

CORNERS = (30, 60, 90)
JACK = 11


class PeggedOut(Exception):
    pass


def subsets(cards, smallest):
    for size in range(smallest, len(cards) + 1):
        yield from combinations(cards, size)


class Pegging(Referee):
    """A game adds its deal, `value`, `count_points`, `sum_points` and these constants."""

    STEP: int  # between the ranks of a run
    CRIB: str  # the fact for the dealer's extra hand
    BRANCHES = (
        "thirty-one",
        "go",
        "player passed over",
        "run in the play",
        "three of a rank in the play",
        "four of a rank in the play",
        "flush",
        "flush in the crib",
        "crib flush denied",
        "won by the turned jack",
        "won in the play",
        "won in the show",
        "won by the crib",
        "skunk",
        "double skunk",
        "corner to a loser",
        "corner beyond the target",
        "capped hand",
        "capped match",
    )

    def __init__(self, *args):
        super().__init__(*args)
        self.dealer = self.players - 1
        self.corners = {}  # the side that reached each first

    def peg(self, seat, points, fact, moment):
        self.scores[seat % self.sides] += points
        self.facts[seat][fact] += points
        if not self.in_match:
            return
        side = self.side(seat)
        self.totals[side] += points
        for corner in CORNERS:
            if self.totals[side] >= corner and corner not in self.corners:
                if corner <= self.rules["target"]:
                    self.corners[corner] = side
                else:
                    self.meet("corner beyond the target")
        if self.totals[side] >= self.rules["target"]:
            self.meet(f"won {moment}")
            raise PeggedOut

    def is_run(self, cards):
        ranks = sorted(map(rank, cards))
        return ranks == [ranks[0] + self.STEP * place for place in range(len(cards))]

    def total(self, cards):
        return sum(map(self.value, cards))

    def play_points(self, row):
        """What the last card of `row` pegs, apart from a go."""
        tails = [row[-size:] for size in range(1, len(row) + 1)]
        alike = max(len(tail) for tail in tails if len(set(map(rank, tail))) == 1)
        run = max((len(tail) for tail in tails[2:] if self.is_run(tail)), default=0)
        self.meet("run in the play", run)
        self.meet("three of a rank in the play", alike == 3)
        self.meet("four of a rank in the play", alike == 4)
        count = self.total(row)
        return self.count_points(count) + 2 * (count == 31) + [0, 2, 6, 12][alike - 1] + run

    def up_for(self, is_crib):
        return self.up

    def show_points(self, hand, is_crib):
        cards = hand + self.up_for(is_crib)
        points = sum(map(self.sum_points, subsets(cards, 1)))
        points += sum(2 for one, other in combinations(cards, 2) if rank(one) == rank(other))
        for run in filter(self.is_run, subsets(cards, 3)):
            if not any(self.is_run([*run, card]) for card in without(cards, run)):
                points += len(run)
        up_suits = [suit(card) for card in self.up_for(is_crib)]
        if len(set(map(suit, hand))) == 1:
            matching = up_suits.count(suit(hand[0]))
            if is_crib and not matching:
                self.meet("crib flush denied")
            else:
                points += len(hand) + matching
                self.meet("flush in the crib" if is_crib else "flush")
        return points + sum(rank(card) == JACK and suit(card) in up_suits for card in hand)

    def discard(self, seat):
        card = self.ask_card(seat, "discard", self.hands[seat])
        self.hands[seat].remove(card)
        return card

    def narrow(self, seat, cards):
        """Which of the `cards` that fit `seat` may choose from."""
        return cards

    def play_out(self):
        """The play. Was it finished?"""
        left = self.left = [list(hand) for hand in self.hands]
        row, seat = [], self.dealer - 1

        def fitting(seat):
            return [card for card in left[seat] if self.total([*row, card]) <= 31]

        for _ in range(self.rules["max_turns"]):
            row.append(self.ask_card(seat, "play", self.narrow(seat, fitting(seat))))
            left[seat].remove(row[-1])
            self.peg(seat, self.play_points(row), "play_points", "in the play")
            clockwise = [(seat + step + 1) % self.players for step in self.seats]
            if not any(map(fitting, clockwise)):
                self.meet("thirty-one" if self.total(row) == 31 else "go")
                if self.total(row) < 31:
                    self.peg(seat, 1, "play_points", "in the play")
                row.clear()
            if not any(left):
                return True
            seat = next(filter(fitting, clockwise))
            self.meet("player passed over", seat != clockwise[0] and left[clockwise[0]])
        return False

    def play_hand(self):
        self.facts[self.dealer]["dealer"] = 1
        self.pack = list(STANDARD)
        try:
            self.prepare()
            if not self.play_out():
                return "capped"
            for seat, hand in enumerate(self.hands):
                self.peg(seat, self.show_points(hand, False), "show_points", "in the show")
            self.peg(self.dealer, self.show_points(self.crib, True), self.CRIB, "by the crib")
        except PeggedOut:
            pass
        return None

    def settle(self):
        won = [total >= self.rules["target"] for total in self.totals]
        return won if any(won) else None

    def match_row(self, side):
        target = self.rules["target"]
        won = self.totals[side] >= target
        short = target - max(self.totals[:side] + self.totals[side + 1 :])
        skunk, double = won and short > 30, won and short > 60
        firsts = {f"first_to_{corner}": self.corners.get(corner) == side for corner in CORNERS}
        corners = sum(firsts.values())
        self.meet("skunk", skunk and not double)
        self.meet("double skunk", double)
        self.meet("corner to a loser", corners and short <= 0)
        extras = (skunk + double) * self.rules["skunk_points"]
        return {
            "score": won + extras + corners * self.rules["corner_points"],
            "points": self.totals[side],
            "skunk": skunk,
            "double_skunk": double,
            "corners": corners,
            **firsts,
        }
