import pytest

from ishara.app.cli import main

NBEST_LISTS = (
    "b\t-10\tthank you very match\n"
    "a\t-5.5\tthey went too there house\n"
    "b\t-11\tthank you very much\n"
    "a\t-6\tthey went to their house\n"
)


@pytest.fixture
def run_rescore(tmp_path, capsys):
    def run(text, *options, encoding="utf-8"):
        file = tmp_path / "lists.tsv"
        file.write_text(text, encoding=encoding, newline="")
        status = main(["rescore", str(file), *options])
        stdout, stderr = capsys.readouterr()
        return stderr if status else [line.split("\t") for line in stdout.splitlines()]

    return run


def test_best_selects_the_likeliest_hypothesis_and_keeps_list_order(run_rescore):
    assert [(name, text) for name, _, text in run_rescore(NBEST_LISTS, "--best")] == [
        ("b", "thank you very much"),
        ("a", "they went to their house"),
    ]


def test_the_language_comes_from_the_text(run_rescore):
    lists = "1\t0\tالأمم المتخذة\r\n1\t0\tالأمم المتحدة\r\n"
    assert run_rescore(lists, encoding="utf-16")[0][2] == "الأمم المتحدة"


def test_with_no_weight_only_the_given_scores_and_the_bonus_count(run_rescore):
    rows = run_rescore(NBEST_LISTS, "--weight", "0", "--word-bonus", "0.5")
    assert [float(score) for _, score, _ in rows] == [-8, -9, -3, -3.5]


def test_a_score_does_not_depend_on_the_other_hypotheses(run_rescore):
    texts = ["we will see", "we will see you soon", "we went", "", "we will"]
    batch_scores = {
        text: float(s) for _, s, text in run_rescore("".join(f"x\t0\t{t}\n" for t in texts))
    }
    for text in texts:
        [(_, single_score, _)] = run_rescore(f"x\t0\t{text}\n", "--lang", "en")
        assert float(single_score) == pytest.approx(batch_scores[text], abs=0.01)


def test_foreign_word_scores_below_a_known_word(run_rescore):
    lists = "1\t0\tذهبت إلى xqzvkwj\n1\t0\tذهبت إلى المدرسة\n"
    assert run_rescore(lists)[0][2] == "ذهبت إلى المدرسة"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("a\t1\tfine\na 1 spaces\n", "Line 2 of"),
        ("a\tnan\tword\n", "Line 1 of"),
        ("a\t1\t" + "word " * 2000, "more than 5,000 characters"),
        ("\0\1\2", "not a text file"),
    ],
)
def test_error_names_the_invalid_input(run_rescore, text, message):
    assert message in run_rescore(text)
