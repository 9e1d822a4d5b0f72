class SignupsController < ApplicationController
  def create
    Account.create!(
      name: params.require(:name),
      external_ref: "t-#{claims.fetch("team_id")}",
      seats: params.fetch(:seats, 1),
      card_token: CardVault.store(params.require(:card))
    )
    head :created
  end
end
