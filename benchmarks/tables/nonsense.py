"""Texts with the shapes that cells have and no meaning: the cell classifier sees only shapes."""

from collections.abc import Callable
from random import Random

Writer = Callable[[], str]

_ALPHABETS = {"latin": "abcdefghilmnoprstu", "wide": "山川田中高本年名前東西", "caseless": "ابتجدرسعلمن"}


class Nonsense:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.script = random.choices(list(_ALPHABETS), [16, 3, 1])[0]
        self._case = random.choices([str.capitalize, str.title, str.upper, str.lower], [10, 5, 1, 2])[0]
        self._numbered = random.random() < 0.05

    def words(self, fewest: int, most: int) -> str:
        pick, wide = self.random, self.script == "wide"
        lengths = [
            pick.randint(1, 3) if wide else pick.randint(3, 9) for _ in range(pick.randint(fewest, most))
        ]
        return ("" if wide else " ").join(
            "".join(pick.choices(_ALPHABETS[self.script], k=n)) for n in lengths
        )

    def label(self) -> str:
        text = self._case(self.words(1, self.random.choice([1, 1, 2, 3])))
        if self._numbered:
            return f"{text} {self.random.randint(1, 40)}"
        return text + self.random.choices(["", " (kg)", " %", "."], [24, 2, 1, 1])[0]

    def numbers(self) -> Writer:
        pick = self.random
        top = 10 ** pick.randint(1, 6)
        form = pick.choice(
            ["{:.0f}", "{:.0f}", "{:,.0f}", "{:.1f}", "${:,.2f}", "{:.1f}%", "{:.0f} km", "{:,.0f} €"]
        )
        return lambda: form.format(pick.random() * (100 if "%" in form else top))

    def series(self) -> Writer:
        """Years, quarters or ranks, one after another."""
        form, first = self.random.choice([("{}", 1990), ("{}", 2010), ("{}", 2019), ("Q{}", 1), ("{}", 1)])
        following = iter(range(first, first + 99))
        return lambda: form.format(next(following))

    def names(self) -> Writer:
        most = self.random.choice([1, 1, 2, 3])
        return lambda: self.words(1, most).title()

    def code(self) -> Writer:
        """Names as programs have them: options, functions or constants."""
        form = self.random.choice(["{}", "{}", "--{}", "{}()", "{}_t", "%{}"])
        case = self.random.choices([str.lower, str.upper], [3, 1])[0]
        return lambda: form.format(case("_".join(self.words(1, 3).split())))

    def sentence(self) -> str:
        return self.words(4, 14).capitalize() + "."

    def values(self) -> Writer:
        pick = self.random
        few = [self.words(1, 1).capitalize() for _ in range(pick.randint(2, 3))]
        writers: list[Writer] = [
            lambda: pick.choice(few),
            lambda: str(pick.randint(1850, 2030)),
            lambda: f"{pick.randint(2000, 2030)}-{pick.randint(1, 12):02}-{pick.randint(1, 28):02}",
            lambda: f"{pick.randint(1, 28)} {self.words(1, 1).title()} {pick.randint(1900, 2030)}",
            lambda: f"{self.words(1, 1)[:2].upper()}{pick.randint(1, 9999)}",
            lambda: self.words(1, 4),
            self.sentence,
        ]
        return pick.choices([self.numbers(), self.names(), pick.choice(writers)], [4, 2, 4])[0]
