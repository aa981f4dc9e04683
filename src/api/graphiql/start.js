const defaultQuery = `{
  entities(kind: ARTIST, first: 1) {
    edges {
      node {
        name
        ... on Artist {
          recommendedTracks(first: 5) {
            edges { reason node { name artists { name } } }
          }
        }
      }
    }
  }
}
`;
const fetcher = GraphiQL.createFetcher({ url: "/graphql", enableIncrementalDelivery: false });
ReactDOM.createRoot(document.getElementById("graphiql")).render(React.createElement(GraphiQL, { fetcher, defaultQuery }));
