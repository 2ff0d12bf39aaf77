-- The index tasks_by_entry answers the same question.
ALTER TABLE entries DROP COLUMN has_tasks;
