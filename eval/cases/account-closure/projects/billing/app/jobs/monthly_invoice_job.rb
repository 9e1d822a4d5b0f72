class MonthlyInvoiceJob < ApplicationJob
  def perform
    Account.active.find_each do |account|
      invoice = account.invoices.create!(cents: account.monthly_cents, issued_on: Date.current)
      CardVault.charge(account.card_token, invoice)
    end
  end
end
