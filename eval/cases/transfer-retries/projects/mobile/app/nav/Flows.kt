package app.nav

import app.di.Graph
import app.send.SendState

fun after(state: SendState, graph: Graph): Screen {
    if (state != SendState.Sent) return Screen.Send
    graph.feed.changed()
    return Screen.Home
}
