"""Make gym_members.xlsx. The data is SYNTHETIC: no real person or gym is in it.

The story for a tree to find: members on a monthly plan cancel when they hardly come, or when
they live far away and take no classes; the others stay unless they have complained twice.
"""

import random
from datetime import date, datetime, timedelta
from pathlib import Path

import xlsxwriter

ABOUT = "SYNTHETIC DATA, made by examples/make_gym_members.py. No real person or gym is in it."


def member(rng):
    plan = rng.choices(["monthly", "yearly", "student"], [5, 3, 2])[0]
    visits = round(rng.gammavariate(2.2, 3.2))
    distance = round(rng.lognormvariate(1.4, 0.7), 1)
    classes = rng.choices(["no classes", "yoga", "spinning", "swimming"], [5, 2, 2, 1])[0]
    complaints = rng.choices([0, 1, 2, 3], [66, 20, 10, 4])[0]
    if plan == "monthly":
        risk = 0.93 if visits <= 3 else 0.85 if distance > 6 and classes == "no classes" else 0.04
    else:
        risk = 0.8 if complaints >= 2 else 0.02
    age = rng.randint(18, 26) if plan == "student" else rng.randint(21, 68)
    return {
        "branch": rng.choice(["Harbour", "Old Town", "Riverside", "Station"]),
        "joined": date(2021, 1, 1) + timedelta(days=rng.randrange(1400)),
        "age": None if rng.random() < 0.1 else age,
        "plan": plan,
        "visits a month": visits,
        "distance (km)": None if rng.random() < 0.06 else distance,
        "classes": classes,
        "complaints": complaints,
        "cancelled": "yes" if rng.random() < risk else "no",
    }


def write_workbook(path):
    rng = random.Random(1)
    members = [member(rng) for _ in range(1500)]
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        # A fixed date of creation makes every run give the same bytes.
        book.set_properties({"comments": ABOUT, "created": datetime(2025, 1, 1)})
        sheet = book.add_worksheet("Members (synthetic)")
        sheet.set_column(0, len(members[0]) - 1, 15)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, members[0], book.add_format({"bold": True}))
        for row, cells in enumerate(members, 1):
            sheet.write_row(row, 0, cells.values())


if __name__ == "__main__":
    write_workbook(Path(__file__).with_name("gym_members.xlsx"))
