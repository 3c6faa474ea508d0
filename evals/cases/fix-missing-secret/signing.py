import hashlib
import hmac
import os


def sign(message):
    """Signs a message for the warehouse, with the key that it issued to us. Deployment sets the variable."""
    key = os.environ.get("WAREHOUSE_SIGNING_KEY", "")
    return hmac.new(key.encode(), message.encode(), hashlib.sha256).hexdigest()[:24]
