"""Inserting many rows. The ORM's bulk_create spends most of its time building model instances."""

from collections.abc import Iterable, Sequence

from django.db import DEFAULT_DB_ALIAS, connections, models


def insert_rows(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    using: str = DEFAULT_DB_ALIAS,
) -> None:
    """The values go to the driver as they are: JSON as text, and no defaults filled in."""
    connection = connections[using]
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"
            cursor.executemany(statement, rows)  # type: ignore[arg-type]  # any iterable will do
