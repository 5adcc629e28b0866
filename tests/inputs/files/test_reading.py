"""Files as people save them give the clean file's result, or a message that names the cause."""

import bz2
import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import raises, warns

from confmat import ConfmatError, ConfmatWarning, count, sweep

FRAME = pd.DataFrame(
    {
        "id": range(1, 7),
        "actual": ["cat", "dog", "dog", "éel", "cat", "dog"],
        "predicted": ["cat", "cat", "dog", "éel", "dog", "dog"],
        "w": [0.5, 1.25, 2, 1, 1200.5, 3],
    }
)
CLEAN = FRAME.to_csv(index=False)

HEADER, BODY = CLEAN.split("\n", 1)


EXPECTED = count(FRAME.actual, FRAME.predicted, weight=FRAME.w)


def saved(method, **options):
    content = io.BytesIO()
    getattr(FRAME, method)(content, **options)
    return content.getvalue()


VARIANTS = {
    "semicolons.csv": FRAME.to_csv(index=False, sep=";", decimal=","),
    "thousands.csv": FRAME.to_csv(index=False, sep=";", decimal=",").replace("1200,5", "1.200,5"),
    "money.csv": CLEAN.replace("1200.5", '"$1,200.50"'),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t"),
    "pipes.txt": FRAME.to_csv(index=False, sep="|"),
    "r.txt": HEADER.replace(",", " ")
    + "\n"
    + "".join(f'"{row + 1}" {line.replace(",", " ")}\n' for row, line in enumerate(BODY.splitlines())),
    "bom.csv": "\ufeff" + FRAME.iloc[:, 1:].to_csv(index=False),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "crcrlf.csv": CLEAN.replace("\n", "\r\r\n"),
    "mixed.csv": CLEAN.replace("\n", "\r\n", 3),
    "no last line end.csv": CLEAN.rstrip(),
    "sep.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "title.csv": 'Results, actual and predicted\n"Exported\nby us",2026-01-01,,\n\n' + CLEAN,
    "blank rows.csv": CLEAN.replace("\n3", "\n\n,,,\n  \n,\n3") + ",,,\n\n",
    "quoted.csv": FRAME.to_csv(index=False, quoting=1),
    "spaces.csv": CLEAN.replace(",", " , "),
    "spaced quotes.csv": CLEAN.replace(",dog,", ',  "dog" ,'),
    "upper.csv": HEADER.upper() + "\n" + BODY,
    "index.csv": FRAME.to_csv(),
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "trailing on rows.csv": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "twice the header.csv": CLEAN.replace("\n4", f"\n{HEADER}\n4"),
    "decomposed.csv": CLEAN.replace("é", "e\u0301", 1),
    "full width.csv": CLEAN.replace("dog,cat", "dog,\uff43\uff41\uff54").replace("0.5", "\uff10\uff0e\uff15"),
    "capitals.csv": CLEAN.replace("dog,cat", "dog,CAT"),
    "r[1] 猫's *.csv": CLEAN,
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "rows.jsonl": FRAME.to_json(orient="records", lines=True),
    "bom.jsonl": "\ufeff" + FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "rows.json": FRAME.to_json(orient="records", indent=2),
    **{f"{layout}.json": FRAME.to_json(orient=layout) for layout in ("columns", "index", "split", "table")},
    "lists.json": json.dumps({"model": "ours", **FRAME.to_dict("list")}, indent=1),
    "wrapped.json": json.dumps({"results": FRAME.to_dict("records")}),
    "spread.json": "\n".join(json.dumps(row, indent=2) for row in FRAME.to_dict("records")),
    "packed.jsonl.bz2": bz2.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "quick.csv.bz2": bz2.compress(CLEAN.encode(), 1),
    "packed.parquet.gz": gzip.compress(saved("to_parquet")),
    "savetxt.txt": "# " + CLEAN.replace(",", " "),
    "aligned.txt": FRAME.to_string(index=False),
    "rows.parquet": saved("to_parquet"),
    "rows.xlsx": saved("to_excel", startrow=2),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_the_clean_result(write, name):
    write("actual,predicted,w\nx,y,1\n", "r1 猫's x.csv")
    assert count(data=write(VARIANTS[name], name), weight="w") == EXPECTED


@pytest.mark.parametrize("name", ["tabs.tsv", "packed.csv.gz", "rows.jsonl", "rows.parquet"])
def test_standard_input(run, name):
    assert run("eval", "-", "--json", stdin=VARIANTS[name]).json["n"] == 6


LONG = "actual,predicted,score\n" + "1,1,0.9\n0,1,0.4\n" * 1500


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "rows.csv is empty"),
        ("actual,predicted\n", "no rows"),
        (LONG + "1\n0,0,0.1\n", "rows.csv, line 3002: this row has 1 cell"),
        ("actual,predicted\n" + "a,b,\n" * 200 + "a,b,c\n", "line 202: this row has 3 cells"),
        (LONG + "1,1,0,5\n", "line 3002: this row has 4 cells"),
        (LONG + '1,"1,0.5\n0,0,0.1\n', "line 3002: a quote"),
        (LONG + "Total,1500,\n", "line 3002: .* totals"),
        (LONG + "1500,3000,\n", "line 3002: .* totals"),
        ("actual,pred\n" + "a,a\nb,a\n" * 2 + "Total,4\n" + "a,b\n" * 4, "line 6: .* totals"),
        ("actual,pred\n" + "a,a\nb,a\n" * 2 + "y_true,y_pred\n" + "a,b\n" * 4, "line 6: .* another header"),
        ("actual,pred\n250.1,250.10\n250.10,250.00\n250.0,250.0\n", "'250.00' and '250.0'"),
        (CLEAN + "Total,6,6,9\n", "line 8: .* totals"),
        (HEADER + "\n,(class),(class),kg\n" + BODY, "line 2: .* units"),
        ("actual,predicted\n" + "cat,cat\ndog,dog\n" * 3 + "Source: our lab,\n", "line 8: .* note"),
        ("actual,predicted\n" + "cat,cat\ndog,dog\n" * 3 + "dog,do", "line 8: .* cut off"),
        ("a,b\n1,1\n", "'a', 'b'.*actual="),
        ("actual,Pred,pred \n1,1,1\n".replace("pred ", "PRED"), "2 columns that could be predicted"),
        (CLEAN.encode("cp1252"), "line 5: .*encoding="),
        (LONG.encode() + b"\xe9,1,0.5\n", "line 3002: .*encoding="),
        (CLEAN.encode("utf-16"), "encoding="),
        (gzip.compress(LONG.encode())[:-9], "cut off"),
        (saved("to_parquet")[:-9], "cut off"),
        (saved("to_excel")[:-99], "cut off"),
        ('{"actual": 1, "pred": 1}\n{"actual": 1, "pr', "line 2: .*JSON"),
        ('{"actual": 1, "pred": 1,}\n', "line 1: .*JSON"),
        ("actual,predicted\n1," + "x" * 4_000_001, "line 2: longer than the limit"),
        ("actual,predicted\ncardigan,a\nCardigan,b\n", 'case="fold".*case="keep"'),
        ("actual,predicted\n0,cat\n1,dog\n", "never be equal"),
        ("actual,predicted\n0,0.3\n1,0.9\n", "sweep"),
        ("actual,predicted\n" + "".join(f"row{row},cat\n" for row in range(300)), "an id"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_faults_are_named(write, content, message):
    with raises(ConfmatError, match=message):
        count(data=write(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [(LONG + "1,1,high\n", "line 3002: .*'high'"), ("actual;score\n1;1,234\n0;5\n", "line 2: .*thousands")],
    ids=["word", "doubtful"],
)
def test_bad_scores(write, content, message):
    with raises(ConfmatError, match=message):
        sweep(data=write(content))


def test_the_first_rows_give_the_decimal_mark_of_all(write):
    rows = "actual\tpredicted\tw\n" + "a\ta\t0,5\n" * 2 + "b\tb\t1.000\n" * 300_000
    assert count(data=write(rows), weight="w").matrix.diagonal().tolist() == [1, 300_000_000]


def test_scores_as_people_write_them(write):
    with warns(ConfmatWarning, match="Skipped 3 rows"):
        result = sweep(data=write("actual,score\n1,73%\n0,1e-1\n1, .5\n0,NA\n1,nan\n0,\n1,inf\n"))
    assert result.thresholds.tolist() == [np.inf, 0.73, 0.5, 0.1]


@pytest.mark.filterwarnings("ignore::confmat.ConfmatWarning")
@pytest.mark.parametrize(
    ("rows", "labels", "accuracy", "skipped"),
    [
        ("1,1.0\n0.0,0\n+1,1.000e+00\n", [0, 1], 1, 0),
        ("TRUE,true\nFalse,FALSE\n", [False, True], 1, 0),
        ("TRUE,1\nFALSE,0\n", [0, 1], 1, 0),
        ("007,007\n7,007\n", ["007", "7"], 1 / 2, 0),
        ("NA,NA\nNone,None\nEU,EU\n", ["EU", "NA", "None"], 1, 0),
        ("1,1\nNA,1\n0,NaN\n", [0, 1], 1 / 2, 1),
        ("a,A\nA,A\n", ["A", "a"], 1 / 2, 0),
        ("9007199254740993,9007199254740992\n", [2**53, 2**53 + 1], 0, 0),
        ("2,2\n10,10\n", [2, 10], 1, 0),
        ("[red],[red]\ngood,good\npoor,poor\naverage,average\n", ["[red]", "average", "good", "poor"], 1, 0),
        ("total,total\ndate,date\ndate,total\ntotal,total\n", ["date", "total"], 3 / 4, 0),
    ],
)
def test_cells_are_text_until_we_say_otherwise(write, rows, labels, accuracy, skipped):
    cm = count(data=write("actual,predicted\n" + rows))
    assert (cm.labels, list(map(type, cm.labels)), cm.accuracy, cm.skipped) == (
        labels,
        list(map(type, labels)),
        accuracy,
        skipped,
    )


def test_case_and_slips(write):
    path = write("actual,predicted\ncardigan,cardigan\nCardigan,cardigan\n")
    assert (count(data=path, case="fold").accuracy, count(data=path, case="keep").accuracy) == (1, 1 / 2)
    notes = count(data=write("actual,predicted\nspam,spam.\nham,Ham\nspam,spam\n")).notes
    assert any("'Ham' as 'ham'" in note for note in notes) and any("'spam' and 'spam.'" in note for note in notes)


def test_keywords_find_a_files_text(write):
    with warns(ConfmatWarning, match="outside labels"):
        cm = count(data=write("actual,predicted\n2,2.0\n1,no idea\n255,1\n"), labels=[2, 1], positive=2, ignore=255)
    assert (cm.labels, cm.positive, cm.unanswered, cm.skipped) == ([2, 1], 2, 1, 1)
    with raises(ConfmatError, match="line 4"):
        count(data="rows.csv", labels=[2, 1])


def test_another_encoding(write):
    for encoding in ("cp1252", "utf-16"):
        assert count(data=write(CLEAN.encode(encoding)), weight="w", encoding=encoding) == EXPECTED


def test_nested_fields(write):
    lines = [{"meta": {"gold": 1}, "out.text": "1"}, {"meta": {"gold": 0}, "out.text": None}, {"meta": {"gold": 0}}]
    with warns(ConfmatWarning):
        cm = count("meta.gold", "out.text", data=write("\n".join(map(json.dumps, lines)), "rows.jsonl"))
    assert (cm.accuracy, cm.unanswered) == (1 / 3, 2)


def test_sheets(write):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    for title, rows in (("first", [["007", "007"], ["NA", 1]]), ("second", [[1, 1.0], [0, 1]])):
        sheet = book.create_sheet(title)
        for row in [["actual", "predicted"], *rows]:
            sheet.append(row)
    book.save("book.xlsx")
    assert (count(data="book.xlsx", sheet="first").labels, count(data="book.xlsx", sheet="Second").labels) == (
        ["007", "1", "NA"],
        [0, 1],
    )
    with raises(ConfmatError, match=r"'first', 'second'.*sheet="):
        count(data="book.xlsx")


def test_several_files_of_several_formats(write):
    paths = [write(VARIANTS[name], name) for name in ("semicolons.csv", "rows.parquet", "rows.jsonl", "upper.csv")]
    assert count(data=paths, weight="w") == EXPECTED + EXPECTED + EXPECTED + EXPECTED


def test_joins(write):
    truth = write("id,label,site\n3,b,x\n1.0,a,x\n2,b,y\n9,a,y\n", "truth.csv")
    guesses = write("ID,pred,arm\n1,a,new\n2,a,new\n3,b,new\n7,b,new\n1,b,old\n")
    with warns(ConfmatWarning):
        cm = count(data=guesses, truth=truth, id="id", where={"arm": "new"})
    assert (cm.n, cm.unanswered, cm.skipped, cm.accuracy) == (4, 1, 1, 1 / 2)
    with warns(ConfmatWarning):
        assert (
            count(data=guesses, truth=truth, id="id", where={"arm": "new", "site": "x"}, by="site").groups["x"].accuracy
            == 1
        )
    for options, message in (
        ({"id": "id"}, "repeats 1 id.*'1'"),
        ({}, "5 rows but truth.csv has 4"),
        ({"id": "id", "where": {"arm": "mid"}}, "'new', 'old'"),
    ):
        with raises(ConfmatError, match=message):
            count(data=guesses, truth=truth, **options)
    by_position = count(data=write("pred\na\nb\nb\nb\n"), truth=truth)
    assert by_position.accuracy == 1 / 4 and any("by position" in note for note in by_position.notes)


def test_a_wrong_column_in_a_large_file_is_refused_from_its_first_rows(write):
    path = write("actual,predicted\n" + "".join(f"{row:030d},cat\n" for row in range(700_000)) + "ragged\n")
    with raises(ConfmatError, match="an id"):
        count(data=path)


TABLES = {
    "pandas": "actual,ill,well\nill,231,27\nwell,32,54\n",
    "margins": "actual,ill,well,All\nill,231,27,258\nwell,32,54,86\nAll,263,81,344\n",
    "other order": ";well;ill\nill;27;231\nwell;54;32\n",
    "r csv": '"","ill","well"\n"ill",231,27\n"well",32,54\n',
    "r table": '"ill" "well"\n"ill" 231 27\n"well" 32 54\n',
    "caret": "          Reference\nPrediction ill well\n      ill  231   32\n      well  27   54\n",
    "pandas printed": "predicted  ill  well\nactual\nill  231  27\nwell  32  54\n",
    "spreadsheet": (
        "Our study,,,\n,,,\n,Predicted ill,Predicted well,Total\nActual ill,231,27,258\nActual "
        "well,32,54,86\nTotal,263,81,344\n"
    ),
    "turned": ",Actual ill,Actual well\nPredicted ill,231,32\nPredicted well,27,54\n",
    "capitals": "ACTUAL,ILL,WELL\nill,231,27\nwell,32,54\n",
    "decimals": ",ill,well\nill,231.000,27.000\nwell,32.000,54.000\n",
    "header only": "ill,well\n231,27\n32,54\n",
    "named header only": "Predicted ill,Predicted well\n231,27\n32,54\n",
    "axes beside": ",,Predicted,\n,,ill,well\nActual,ill,231,27\n,well,32,54\n",
    "axes beside, turned": ",,Truth,\n,,ill,well\nPredicted,ill,231,32\nPredicted,well,27,54\n",
    "axis above only": ",Reference,\n,ill,well\nill,231,32\nwell,27,54\n",
    "random forest": "Confusion matrix:\n     ill well class.error\nill  231   27   0.10465\nwell  32   54   0.37209\n",
    "margins of shares": ",ill,well,recall\nill,231,27,89.5%\nwell,32,54,62.8%\nprecision,87.8%,66.7%,82.8%\n",
    "shares below": ",ill,well\nill,231,27\nwell,32,54\n\n,ill,well\nill,0.9,0.1\nwell,0.37,0.63\n",
    "whole metrics below": ",ill,well\nill,231,27\nwell,32,54\n,precision,recall\nill,1,1\nwell,1,1\n",
    "dated": "Run,2026,12\n,ill,well\nill,231,27\nwell,32,54\nN,344\n",
    "both axes in the corner": "Actual - Predicted,ill,well\nill,231,27\nwell,32,54\n",
    "both axes, turned": "predicted_vs_actual,ill,well\nill,231,32\nwell,27,54\n",
    "both axes, joined": "actual_vs_predicted,ill,well\nill,231,27\nwell,32,54\n",
    "labels last": "ill,well,actual\n231,27,ill\n32,54,well\n",
    "markdown": "| | ill | well |\n|---|---|---|\n| ill | 231 | 27 |\n| well | 32 | 54 |\n",
    "long": "truth,guess,n\nill,ill,231\nwell,ill,32\nill,well,27\nwell,well,54\n",
    "long from R": '"",Var1,Var2,Freq\n1,ill,ill,231\n2,well,ill,32\n3,ill,well,27\n4,well,well,54\n',
}


BARE = {
    "plain": "231,27\n32,54\n",
    "numpy": "2.31e+02 2.7e+01\n3.2e+01 5.4e+01\n",
    "printed": "[[231  27]\n [ 32  54]]\n",
    "printed after words": "Confusion matrix: array([[231,  27],\n  [ 32,  54]])\nAccuracy: 0.83\n",
    "below two words": "Confusion matrix\n[[231  27]\n [ 32  54]]\n",
    "above a report": "[[231 27]\n [32 54]]\n precision recall f1 support\n\n0 .88 .9 .89 258\n1 .67 .63 .65 86\n",
    "json": json.dumps([[231, 27], [32, 54]], indent=1),
    "r printed": "     [,1] [,2]\n[1,]  231   27\n[2,]   32   54\n",
    "pandas": ",0,1\n0,231,27\n1,32,54\n",
    "no index": "0,1\n231,27\n32,54\n",
    "r": '"","V1","V2"\n"1",231,27\n"2",32,54\n',
    "totals": "231,27,258\n32,54,86\n263,81,344\n",
    "crosstab": "actual,0,1\n0,231,27\n1,32,54\n",
}


@pytest.mark.parametrize(
    ("text", "labels"),
    [*((text, ["ill", "well"]) for text in TABLES.values()), *((text, [0, 1]) for text in BARE.values())],
    ids=[*TABLES, *BARE],
)
def test_tables_of_counts(run, write, text, labels):
    found = run("matrix", write(text), "--json").json
    assert [cell[2] for cell in found["cells"]] == [231, 27, 32, 54]
    assert found["labels"] == labels and found["positive"] == (1 if text == BARE["crosstab"] else None)
    assert "Took the rows" in found["notes"][0]


def test_a_pivot_table_with_blanks_and_thousands(run, write):
    text = (
        "Count of id;Column Labels;;\nRow Labels;a;b;Grand Total\na;1.000;;1.000\nb;5;1.200;1.205\nGrand "
        "Total;1.005;1.200;2.205\n"
    )
    assert run("matrix", write(text), "--json").json["cells"] == [["a", "a", 1000], ["b", "a", 5], ["b", "b", 1200]]


def test_spellings_of_a_group(write):
    path = write("actual,predicted,site\n1,1,North\n0,1,NORTH\n0,0,North\n1,0,North.\n")
    cm = count(data=path, by="site")
    assert {key: group.n for key, group in cm.groups.items()} == {"North": 3, "North.": 1}
    assert "'NORTH' as 'North'" in cm.notes[0] and "'North.'" in cm.notes[1]
    assert len(count(data=path, by="site", case="keep").groups) == 3


def test_a_totals_row_under_frequencies(write):
    with raises(ConfmatError, match=r"line 4: .* totals"):
        count(data=write("actual,predicted,n\na,a,30\nb,a,12\nTotal,,42\n"), frequency="n")


def test_a_totals_row_can_be_ignored(write):
    assert count(data=write(CLEAN + "7,Total,Total,9\n"), ignore="Total").skipped == 1


def test_tables_that_need_help(run, write):
    assert (
        run(
            "matrix",
            write("231,32\n27,54\n"),
            "--rows-are",
            "predicted",
            "--labels",
            "ill,well",
            "--positive",
            "ill",
            "--json",
        ).json["metrics"]["recall"]["value"]
        == 231 / 258
    )
    for text, message in (
        (",a,b\na,1,x\nb,2,3\n", "line 2"),
        (",a,b,Total\na,1,2,4\nb,2,3,5\n", "not the sums"),
        ("0.9,0.1\n0.2,0.8\n", "not a count"),
        (CLEAN, "rows.csv"),
        (",a,b\na,1,2\nb,3\n", "line 3"),
        (",a,b\na,1,2\nb,x,y\n", "line 3"),
        (",a,b,c\na,1,2\nb,3,4,5\nc,6,7,8\n", "rows.csv"),
        (",0,1,2\n0,1,2,\n1,3,4,\n2,5,6,\n", "names 3 classes"),
        ("1,2\n3,4\n5,6,7\n", "line 3"),
        (",a,b\na,1,2\nb,3,4\nSecond run\n,a,b\na,5,6\nb,7,8\n", "2 tables"),
        ("[[1 2]\n [3 4]]\n[[5 6]\n [7 8]]\n", "2 tables"),
        ("site,actual,predicted,n\nx,a,a,3\nx,a,b,4\n", "confmat eval"),
    ):
        outcome = run("matrix", write(text))
        assert outcome.status == 2 and message in outcome.err


def test_joins_on_several_threads_do_not_meet(write):
    def accuracy(right):
        rows = "".join(f"{row},{int(row < right)}\n" for row in range(8))
        return count(data=write(f"id,pred\n{rows}", f"{right}.csv"), truth=truth, id="id").accuracy

    truth = write("id,actual\n" + "".join(f"{row},1\n" for row in range(8)), "truth.csv")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(accuracy, range(9))) == [right / 8 for right in range(9)]


def test_bad_weights(write):
    for cell in ("-1", "", "NA"):
        with raises(ConfmatError, match="line 4"):
            count(data=write(CLEAN.replace(",2.0", f",{cell}")), weight="w")
