class Account < ApplicationRecord
  SEAT_CENTS = 900

  has_many :invoices
  scope :active, -> { where(state: "active") }

  def monthly_cents = seats * SEAT_CENTS

  def terminate!
    CardVault.forget(card_token)
    update!(state: "terminated", card_token: nil)
  end
end
