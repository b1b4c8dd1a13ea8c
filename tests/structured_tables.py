"""Tables whose rows are not independent. Each maker gives a table, and new rows to try it on."""

import numpy as np
import pandas as pd


def noise(rng, rows, columns=3):
    return pd.DataFrame(rng.normal(size=(rows, columns)), columns=[*"abcdefgh"[:columns]])


def coin(rng, rates):
    return np.where(rng.random(len(rates)) < rates, "yes", "no")


def customers(rng, people=300, each=10, key="text", name="customer_id", numeric=False, flips=0.0):
    """Each has one random target, which only a key can tell. Column `a` may help a little."""

    def rows(first, people):
        who = rng.permutation(np.repeat(np.arange(people), each))
        table, own = noise(rng, len(who)), rng.normal(size=people)[who]
        own = np.where(rng.random(len(who)) < flips, -own, own)
        ids = first + rng.permutation(people * 3)[who]
        if key == "income":
            table["income"] = rng.lognormal(10.5, 0.5, people).round()[who]
        else:
            table[name] = [f"C{one:06}" for one in ids] if key == "text" else ids
        return table.assign(y=own if numeric else np.where(own > 0, "yes", "no"))

    return rows(1000, people), rows(1000 + 3 * people, 3000)


def stacked(rng, times=3, levels=0, columns=3):
    def rows(count):
        table = noise(rng, count, columns)
        table = table.rank(pct=True).mul(levels).apply(np.ceil) if levels else table
        return table.assign(y=coin(rng, np.full(count, 0.5)))

    return pd.concat([rows(600)] * times, ignore_index=True), rows(5000)


def oversampled(rng, rare=80):
    """New rows are as balanced as the table is."""
    common, few = noise(rng, 1500).assign(y="no"), noise(rng, rare).assign(y="yes")
    table = pd.concat([common, few.iloc[rng.integers(0, rare, 1500)]], ignore_index=True)
    return table, noise(rng, 5000).assign(y=coin(rng, np.full(5000, 0.5)))


def lookup(rng, rows=1500, levels=(6, 6, 6), twins=False, skew=1.0):
    """A few small columns, and a target that is looked up in them."""
    answers = rng.choice(["no", "yes"], levels)
    shares = [skew ** np.arange(count) for count in levels]

    def make(count):
        codes = [rng.choice(len(own), count, p=own / own.sum()) for own in shares]
        table = pd.DataFrame(
            {f"q{at}": np.char.add("v", c.astype(str)) for at, c in enumerate(codes)}
        )
        if twins:
            table = table.assign(**{f"price{at}": own * 1.5 for at, own in enumerate(codes)})
        return table.assign(y=answers[tuple(codes)])

    return make(rows), make(5000)


def dormant(rng, regions=1):
    """A block of identical accounts, with about half of all those that close."""

    def rows(count):
        table, asleep = noise(rng, count), rng.random(count) < 0.15
        table.loc[asleep] = 0.0
        table["region"] = np.where(
            asleep, rng.integers(0, regions, count), rng.integers(0, 5, count)
        )
        return table.assign(y=coin(rng, np.where(asleep, 0.8, 0.14)))

    return rows(5000), rows(50_000)


def dated(rng, kind, rows=3000, shuffled=False):
    """A quarter more of the same series is the new rows."""
    total = rows + rows // 4
    table, along = noise(rng, total), np.arange(total) / rows
    table["day"] = pd.Timestamp("2021-01-01") + pd.to_timedelta(np.floor(along * 1000), "D")
    if kind == "walk":
        table["y"] = rng.normal(0.04, 1, total).cumsum()
    elif kind == "rates":
        table["y"] = coin(rng, np.where((along < 0.3) | (along > 0.82), 0.9, 0.1))
    elif kind == "turn":
        table["y"] = coin(rng, np.where((table["a"] > 0) ^ (along > 0.85), 0.9, 0.1))
    else:
        table["y"] = coin(rng, np.where(table["a"] > 0, 0.8, 0.2))
    past = table[:rows].sample(frac=1, random_state=0) if shuffled else table[:rows]
    return past.reset_index(drop=True), table[rows:]


def towns(rng, count=60, rows=6000, name="area", coded=False):
    """A real category with many values, which new rows share."""
    rates = rng.uniform(0.05, 0.95, count)

    def make(size):
        which = rng.integers(0, count, size)
        values = which if coded else np.char.add("T", which.astype(str))
        return noise(rng, size).assign(**{name: values}, y=coin(rng, rates[which]))

    return make(rows), make(5000)
