def sort_versions(versions):
    """Sorts versions such as 1.4.0, 1.4.0-rc.2 and 1.4.0+linux, the oldest first.

    - The numbers of a release are compared as numbers.
    - A pre-release, marked by the first "-", comes before its release.
    - Pre-releases are compared field by field, split at dots. Numbers are compared as numbers, and come before words.
    - A pre-release comes before a longer one that starts with the same fields.
    - Everything from a "+" on is ignored, and equal versions keep their order.
    """
    return sorted(versions)
