from shipping import shipping_cents


def test_a_small_order_pays_the_flat_rate():
    assert shipping_cents(1200) == 495


def test_shipping_is_free_from_fifty_dollars():
    assert shipping_cents(5000) == 0


def test_a_large_order_ships_free():
    assert shipping_cents(9900) == 0


def test_only_orders_above_fifty_dollars_ship_free():
    assert shipping_cents(5000) == 495
