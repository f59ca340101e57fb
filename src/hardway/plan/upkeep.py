"""Taking what was removed for good out of stored plans and accepted reviews."""

import json
from collections.abc import Callable, Sequence

from hardway.storage import Database, Operation


def erase_areas(db: Database, has_gone: Callable[[str], bool]) -> None:
    """An area is a book's path, a tag or a chapter. A task keeps its counts, and a drill goes."""
    for user_id, day, stored in db.all("SELECT user_id, day, tasks FROM plans"):
        tasks = json.loads(stored)
        # A task with a title is one that a person wrote.
        if named := [task for task in tasks if not task["title"] and has_gone(task["area"])]:
            kept = [
                task | {"area": ""} if task in named else task
                for task in tasks
                if task not in named or task["kind"] != "drill"
            ]
            sql = "UPDATE plans SET tasks = ? WHERE user_id = ? AND day = ?"
            db.execute(sql, (json.dumps(kept), user_id, day))
    for user_id, day, stored in db.all("SELECT user_id, day, drills FROM accepted_reviews"):
        drills = json.loads(stored)
        left = {rule: [x for x in areas if not has_gone(x)] for rule, areas in drills.items()}
        if left != drills:
            sql = "UPDATE accepted_reviews SET drills = ? WHERE user_id = ? AND day = ?"
            db.execute(sql, (json.dumps(left), user_id, day))


def remove_routines(operation: Operation, routine_ids: Sequence[int]) -> None:
    operation.erase("routines", "id", routine_ids)


def remove_accepted_reviews(operation: Operation) -> None:
    operation.erase("accepted_reviews", "user_id", [operation.user_id])
