"""Train a cornac recommender on a file of reviews, explain its top items with seer, and evaluate both.

    python explain_cornac.py reviews_Musical_Instruments_5.json.gz --out m

The file is JSON Lines with Amazon's keys: reviewerID, asin, overall, unixReviewTime and reviewText.
"""

import argparse
from typing import Any

import cornac  # type: ignore[import-untyped]
import pandas as pd

import seer

TOP = 3


def fit_recommender(reviews: pd.DataFrame) -> Any:
    """Score BPR on a fifth of the ratings, and then fit it to all of them."""
    ratings = list(reviews[["reviewerID", "asin", "overall"]].itertuples(index=False, name=None))
    bpr = cornac.models.BPR(k=32, max_iter=200, learning_rate=0.01, seed=1)
    split = cornac.eval_methods.RatioSplit(ratings, test_size=0.2, seed=1)
    scores, _ = split.evaluate(bpr.clone(), [cornac.metrics.AUC()], user_based=True)
    print(f"BPR: AUC {scores.metric_avg_results['AUC']:.3f}")
    return bpr.fit(cornac.data.Dataset.from_uir(ratings, seed=1))


def top_items(bpr: Any) -> pd.DataFrame:
    """Return each user's best items among those that they have not rated."""
    rows = [
        {"user": user, "item": item, "rank": rank}
        for user in bpr.user_ids
        for rank, item in enumerate(bpr.recommend(user, k=TOP, remove_seen=True, train_set=bpr.train_set), start=1)
    ]
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews")
    parser.add_argument("--out", required=True, help="the model folder to write")
    parser.add_argument("--encoder", help="as in seer train")
    args = parser.parse_args()

    reviews = pd.read_json(args.reviews, lines=True, dtype={"reviewerID": str, "asin": str})
    pairs = top_items(fit_recommender(reviews))

    with seer.train(reviews, out=args.out, encoder=args.encoder, quiet=True) as model:
        explained = model.explain_all(pairs)
        scores = model.evaluate("explanations", demand="automatic", methods=["seer", "profile"])

    for row in explained.head(2 * TOP).to_dict("records"):
        print(f"\n{row['user']}, {row['rank']}. {row['item']}\n    {row['explanation']}")
    print(f"\nexplained {(explained['aspects'].map(len) > 0).sum()} of {len(explained)} recommendations")
    print("\nAgainst each user's held-out review:")
    print(pd.DataFrame(scores.methods.json).loc[["similarity", "own_user_wins"]].astype(float).round(3))


if __name__ == "__main__":
    main()
