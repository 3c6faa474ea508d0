-- The mode of a file that a landing removed, so that undo can give it back.
ALTER TABLE landed_files ADD COLUMN mode INTEGER;
