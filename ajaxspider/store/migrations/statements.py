"""Runs a version's SQL on either database. Versions spell out their tables, because schema.py moves on."""

from sqlalchemy import Connection

TYPES = {
    "sqlite": {"serial": "INTEGER", "id": "INTEGER", "time": "DATETIME", "double": "DOUBLE", "bytes": "BLOB"},
    "postgresql": {
        "serial": "BIGSERIAL",
        "id": "BIGINT",
        "time": "TIMESTAMP WITH TIME ZONE",
        "double": "DOUBLE PRECISION",
        "bytes": "BYTEA",
    },
}


def run(connection: Connection, *statements: str) -> None:
    for statement in statements:
        connection.exec_driver_sql(statement.format_map(TYPES[connection.dialect.name]))
