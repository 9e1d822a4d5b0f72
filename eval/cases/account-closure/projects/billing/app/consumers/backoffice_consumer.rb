class BackofficeConsumer
  ACTIONS = { "renamed" => :rename, "closed" => :finish, "written_off" => :finish }.freeze

  def call(routing_key, payload)
    action = ACTIONS[routing_key.split(".").last] or return
    send(action, Account.find(payload.fetch("account_id")), payload)
  end

  private

  def rename(record, payload) = record.update!(name: payload.fetch("name"))

  def finish(record, _payload) = record.terminate!
end
