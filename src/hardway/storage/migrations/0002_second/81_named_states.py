"""Each event's state, a JSON list in format 1, becomes an object with named keys.

The items are moved as text, so no number is rounded. A state that is damaged stays as it is.
"""

from collections.abc import Iterator

from hardway.storage.database import Database
from hardway.storage.sqlite import SqliteDatabase

KEYS = "due last_day interval streak lapses mastered ease stability difficulty".split()  # noqa: SIM905
AT_ONCE = 50_000  # events


def run(db: Database) -> Iterator[float]:
    indexes = []
    if isinstance(db, SqliteDatabase):
        db.connection.create_function("with_keys", 1, with_keys)
        named = "with_keys(state)"
    else:
        named = with_keys_in_postgres()
        # PostgreSQL adds a changed row to every index, which is slower than making them anew.
        indexes = list(
            db.all(
                """SELECT CAST(CAST(indexrelid AS regclass) AS text), pg_get_indexdef(indexrelid)
                   FROM pg_index WHERE indrelid = to_regclass('events') AND NOT indisunique"""
            )
        )
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    first, last = db.all("SELECT coalesce(min(seq), 1), coalesce(max(seq), 0) FROM events")[0]
    for start in range(first, last + 1, AT_ONCE):
        yield (start - first) / (last + 1 - first)
        db.execute(
            f"""UPDATE events SET state = {named}
                WHERE seq >= ? AND seq < ? AND state LIKE '[%]'""",
            (start, start + AT_ONCE),
        )
    for _, definition in indexes:
        db.execute(definition)


def with_keys(state: str) -> str:
    items = dict(zip(KEYS, state[1:-1].split(","), strict=False))
    items["mastered"] = "true" if items.get("mastered") == "1" else "null"
    return (
        "{" + ",".join([f'"{key}":{item}' for key, item in items.items() if item != "null"]) + "}"
    )


def with_keys_in_postgres() -> str:
    items = {key: f"split_part(btrim(state, '[]'), ',', {n})" for n, key in enumerate(KEYS, 1)}
    items["mastered"] = f"CASE {items['mastered']} WHEN '1' THEN 'true' END"
    pairs = (f"""'"{key}":' || nullif({item}, 'null')""" for key, item in items.items())
    return f"'{{' || concat_ws(',', {', '.join(pairs)}) || '}}'"
