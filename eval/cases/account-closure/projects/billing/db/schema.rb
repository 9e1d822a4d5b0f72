ActiveRecord::Schema[7.1].define(version: 2026_08_14_101500) do
  create_table "accounts" do |t|
    t.string "name", null: false
    t.string "external_ref", null: false
    t.string "state", default: "active", null: false
    t.integer "seats", default: 1, null: false
    t.string "card_token"
  end

  create_table "invoices" do |t|
    t.references "account", null: false
    t.integer "cents", null: false
    t.date "issued_on", null: false
  end
end
