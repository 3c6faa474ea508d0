def page_count(items, per_page):
    return math.ceil(items / per_page)
