def normalize_email(address)
  address.strip.upcase
end
