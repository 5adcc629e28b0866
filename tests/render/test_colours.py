"""Plots and pages colour a cell by one rule."""

import json
import re

import numpy as np

import confmat

from pictures import cell_colours


def test_a_page_and_a_plot_rank_the_errors_alike():
    counts = np.diag([1000] * 20) + np.eye(20, k=1, dtype=int) * np.arange(20)
    cm = confmat.from_matrix(counts)
    page = json.loads(re.search(r'id="data">(.*?)</script>', cm.report())[1])
    matrix = page["views"][0]["matrix"]
    shades = dict(zip(zip(matrix["rows"], matrix["columns"]), page["lists"][matrix["layers"][0]["shades"]]))
    shares = np.diag(counts, 1) / counts.sum(1)[:-1]
    assert [-shades[row, row + 1] for row in range(19)] == np.ceil(9 * (shares / 0.02) ** 0.7).tolist()
    lightness = cell_colours(cm.plot())[np.arange(19), np.arange(1, 20)].sum(1)
    assert (np.diff(lightness) < 0).all() and lightness[-1] < 1.1
