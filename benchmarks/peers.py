"""One peer, from CSV to tree, as a whole process: peers.py NAME TRAIN.csv [TEST.csv]

Each reads with Polars, the fastest reader at hand. With a test file, it prints the accuracy on it or, if
the column `label` has numbers, the R².
"""

import os
import sys

import polars as pl


def coded(frame, like):
    """Text columns as enums with the training file's categories."""
    texts = [name for name, kind in like.schema.items() if kind == pl.String]
    return frame.cast({name: pl.Enum(like[name].unique().sort()) for name in texts}), [
        name for name in texts if name != "label"
    ]


def scikit_learn(train):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    def matrix(frame):
        frame, texts = coded(frame, train)
        ones = [
            (pl.col(name) == value).alias(f"{name}={value}")
            for name in texts
            for value in frame[name].dtype.categories
        ]
        return frame.select(*ones, pl.exclude(*texts, "label")).cast(pl.Float32).to_numpy()

    if train["label"].dtype.is_numeric():
        tree = DecisionTreeRegressor(min_samples_leaf=50, random_state=0).fit(matrix(train), train["label"])
        return lambda frame: pl.Series(tree.predict(matrix(frame)))
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=50, random_state=0)
    tree.fit(matrix(train), coded(train.select("label"), train.select("label"))[0]["label"].to_physical())
    return lambda frame: train["label"].unique().sort().gather(tree.predict(matrix(frame)))


def ydf_cart(train):
    import ydf

    def columns(frame):
        return {column.name: column.to_numpy() for column in frame}

    model = ydf.CartLearner(label="label", num_threads=os.cpu_count()).train(columns(train), verbose=0)
    return lambda frame: pl.Series(model.predict_class(columns(frame)))


def lightgbm(train):
    """One tree, so with classes it is one against the rest: a timing peer only."""
    # LightGBM imports these if they are installed, which would add a second that it does not need.
    sys.modules.update(dict.fromkeys(["sklearn", "pandas", "matplotlib", "pyarrow"]))
    import lightgbm

    frame, texts = coded(train, train)
    matrix = frame.drop("label").select(pl.all().to_physical().cast(pl.Float32)).to_numpy()
    is_number = train["label"].dtype.is_numeric()
    labels = frame["label"] if is_number else frame["label"].to_physical() == 0
    data = lightgbm.Dataset(matrix, labels.to_numpy(), categorical_feature=list(range(len(texts))))
    settings = {
        "objective": "regression" if is_number else "binary",
        "num_leaves": 256,
        "num_threads": os.cpu_count(),
    }
    lightgbm.train(settings | {"verbose": -1}, data, num_boost_round=1)


PEERS = {"scikit-learn": scikit_learn, "ydf": ydf_cart, "lightgbm": lightgbm}

if __name__ == "__main__":
    predict = PEERS[sys.argv[1]](pl.read_csv(sys.argv[2]))
    if sys.argv[3:]:
        test = pl.read_csv(sys.argv[3])
        answers, truths = predict(test), test["label"]
        if truths.dtype.is_numeric():
            print(1 - ((answers - truths) ** 2).mean() / truths.var(ddof=0))
        else:
            print((answers == truths).mean())
