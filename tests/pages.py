"""Made-up results for the reports, and ways to read a page in the browser."""

import io

import numpy as np
import pandas as pd
from PIL import Image

import confmat

from helpers import guessed

HOSTILE = "</script><img src=x onerror=console.error(1)>"
COSTS = {"tp": 5, "fp": 5, "fn": "amount"}
DESK, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}


def payments():
    """In "West" fraud is rare and scores run high. In "Islands" no score comes near any threshold worth choosing."""
    rng = np.random.default_rng(0)
    region = rng.choice(["North", "South", "West", "Islands"], 6000, p=[0.45, 0.35, 0.19, 0.01])
    fraud = (rng.random(6000) < np.where(region == "West", 0.02, 0.08)) & (region != "Islands")
    logit = 2.2 * (rng.normal(size=6000) + 3.3 * fraud + 0.5 * (region == "West") - 4 * (region == "Islands")) - 5.5
    columns = {"fraud": fraud.astype(int), "risk": (1 / (1 + np.exp(-logit))).round(5), "region": region}
    return pd.DataFrame({**columns, "value": rng.integers(10, 400, 6000)})


PAYMENTS = payments()


def fraud_scores():
    return confmat.sweep("fraud", "risk", data=PAYMENTS, amount="value", by="region")


def species():
    """A thousand classes, of which 23 are terriers."""
    rng, actual = np.random.default_rng(0), np.arange(50_000) % 1000
    names = np.array([f"terrier {place}" if place < 23 else f"species {place}" for place in range(1000)])
    return pd.DataFrame({"actual": names[actual], "predicted": names[guessed(rng, actual, 0.73, 1000)]})


def find(page, selector):
    return page.locator(f".view:not([hidden]) {selector}")


def texts(page, selector):
    return [" ".join(text.split()) for text in find(page, f"{selector}:visible").all_inner_texts()]


def text(page, selector):
    return " ".join(texts(page, selector))


def pairs(page, selector):
    """Of a list of definitions: each term with its first definition."""
    return dict(zip(texts(page, f"{selector} dt"), texts(page, f"{selector} dt + dd")))


def table(page, title):
    """The rows that show, by name, each with the first word of its cells."""
    section = find(page, ".table").filter(has=page.get_by_role("heading", name=title))
    rows = section.locator("tbody tr:visible").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    )
    return {name: [cell.split()[0] if cell else "" for cell in cells] for name, *cells in rows}


def pick(page, group):
    options = page.locator("#group option").all_text_contents()
    page.select_option(
        "#group", index=next(place for place, name in enumerate(options) if name.startswith(f"{group} ("))
    )


def ink(picture):
    """A screenshot's dark pixels, cut to their box and brought to one size."""
    grey = Image.open(io.BytesIO(picture)).convert("L").point(lambda shade: 255 - shade if shade < 200 else 0)
    return np.asarray(grey.crop(grey.getbbox()).resize((32, 32)), float)


def likeness(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]
