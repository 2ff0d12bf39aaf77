-- What was said on a task without closing it, as a JSON list.
ALTER TABLE tasks ADD COLUMN notes TEXT;
