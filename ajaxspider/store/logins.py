"""Lets the workers of a crawl share one login, since on many sites each new one ends the last.

It is kept in the site's memory, encrypted with a key that is made from what the steps type.
"""

import hashlib
import json
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from ajaxspider.errors import AjaxError
from ajaxspider.store import bulk
from ajaxspider.store.database import cause_of, open_store
from ajaxspider.store.schema import site_memory
from ajaxspider.store.workers import clock

LOCK = 0x6C6F6769  # "logi"


def shared_login(store: str, typed: list[str], expired: bytes, log_in: Callable[[], bytes]) -> bytes:
    """The login that another worker has left in a PostgreSQL store, or a new one if that is the ``expired`` one."""
    secret = hashlib.scrypt(json.dumps(typed).encode(), salt=typed[0].encode(), n=2**14, r=8, p=5, dklen=48)
    cipher = Fernet(urlsafe_b64encode(secret[:32]))
    place = {"site": "", "crawl_id": 0, "topic": "login", "key": secret[32:].hex()}
    engine = open_store(store, create=True)
    try:
        with engine.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(LOCK)))  # the others wait for this one's login
            with suppress(InvalidToken):
                stored = connection.scalar(select(site_memory.c.value).filter_by(**place)) or '""'
                if (login := cipher.decrypt(json.loads(stored))) != expired:
                    return login
            row = {"value": json.dumps(cipher.encrypt(login := log_in()).decode()), "changed_at": clock(connection)}
            add = bulk.insert(engine.name, site_memory).values(place | row)
            connection.execute(add.on_conflict_do_update(index_elements=list(place), set_=row))
            return login
    except DBAPIError as error:
        raise AjaxError(f"the store does not answer ({cause_of(error)})") from None
    finally:
        engine.dispose()
