"""The names by which a card is found."""

import pytest

from ranklens.cards import find_card


@pytest.mark.parametrize(
    ("name", "card", "better"),
    [
        ("nDCG@10", "ndcg", "higher"),
        ("ndcg_at_1000", "ndcg", "higher"),
        ("ndcg_cut_10", "ndcg", "higher"),
        ("pass@1", "pass@k", "higher"),
        ("pass_at_10", "pass@k", "higher"),
        ("pass@k:k=1&n=4", "pass@k", "higher"),
        ("EM", "exact_match", "higher"),
        ("map", "mAP", "higher"),
        ("mAP@[.5:.95]", "mAP", "higher"),
        ("mAP50-95", "mAP", "higher"),
        ("Recall@5", "recall", "higher"),
        ("acc@5", "top5", "higher"),
        ("CER", "cer", "lower"),
        ("ter", "ter", "lower"),
        ("bits_per_byte", "bits_per_byte", "lower"),
    ],
)
def test_a_name_as_its_field_writes_it(name, card, better):
    assert (find_card(name).name, find_card(name).better) == (card, better)


@pytest.mark.parametrize(
    "name", ["pass", "pass_2", "map_1", "-ndcg@10", "ndcg@10_std", "nauc_ndcg_at_10_max", "rmse@5"]
)
def test_a_name_that_only_resembles_one_has_no_card(name):
    assert find_card(name) is None
