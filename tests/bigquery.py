"""BigQuery's SQL in ZetaSQL, Google's reference evaluator for it, as a database that `verify` can use."""

from contextlib import contextmanager
from datetime import date, time

from id3gen.engines.catalog import Engine
from id3gen.engines.databases import Database
from id3gen.model.columns import Kind, Part

_TYPES = {
    Kind.NUMBER: "DOUBLE",
    Kind.DATE: "DATE",
    Kind.BOOLEAN: "BOOL",
    Kind.CATEGORY: "STRING",
    Kind.TIME: "TIME",
    Part.HOUR: "DATETIME",
}
_OTHER_NAMES = {"INTEGER": "INT64", "BIGINT": "INT64", "FLOAT8": "DOUBLE", "TEXT": "STRING"}
_EPOCH = date(1970, 1, 1)


def _packed(clock):
    """As the evaluator's protocol holds a time."""
    return clock.hour << 12 | clock.minute << 6 | clock.second


class Evaluator(Database):
    def __init__(self):
        from zetasql.core import ZetaSQLError

        super().__init__(Engine("bigquery", "zetasql", types=_TYPES), None, (ZetaSQLError,))

    @contextmanager
    def temporary_table(self, name, columns, rows):
        from zetasql import types
        from zetasql.api import CatalogBuilder, TableBuilder

        kinds = [_OTHER_NAMES.get(kind, kind) for _, kind in columns]
        table = TableBuilder(name)
        for (column, _), kind in zip(columns, kinds, strict=True):
            table.add_column(column, types.TypeKind[f"TYPE_{kind}"])
        language = types.LanguageOptions.maximum_features()
        language.product_mode = types.ProductMode.PRODUCT_EXTERNAL
        functions = types.ZetaSQLBuiltinFunctionOptions(language_options=language)

        def value(cell, kind):
            if cell is None:
                return types.Value()
            if kind == "TIME":
                return types.Value(time_value=_packed(time.fromisoformat(cell)) << 30)
            if kind == "DATETIME":
                seconds = cell.year << 26 | cell.month << 22 | cell.day << 17 | _packed(cell)
                return types.Value(datetime_value=types.Value.Datetime(seconds, nanos=0))
            return types.Value(**{f"{kind.lower()}_value": (cell - _EPOCH).days if kind == "DATE" else cell})

        data = types.TableData(row=[types.TableData.Row(cell=list(map(value, row, kinds))) for row in rows])
        self._request = {
            "options": types.AnalyzerOptions(language_options=language),
            "simple_catalog": CatalogBuilder("test")
            .add_table(table.build())
            .with_builtin_functions(functions)
            .build(),
            "table_content": {name: types.TableContent(table_data=data)},
        }
        yield

    def _fetch(self, sql):
        from zetasql.core import ZetaSqlLocalService

        response = ZetaSqlLocalService.get_instance().evaluate_query(sql=sql, **self._request).to_proto()
        yield [
            tuple(next((value for _, value in cell.ListFields()), None) for cell in row.cell)
            for row in response.content.table_data.row
        ]
