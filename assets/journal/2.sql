-- The nearest folder above a landed file that was there already, so that undo can take away those below it.
ALTER TABLE landed_files ADD COLUMN existing_folder TEXT;
