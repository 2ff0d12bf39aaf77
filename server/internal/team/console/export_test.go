package console

// Routes lists the routes that need a session.
func Routes() (routes []string) {
	for path := range pages {
		routes = append(routes, "GET "+path)
	}
	for path := range forms {
		routes = append(routes, "POST "+path)
	}
	return routes
}
