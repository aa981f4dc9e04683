declare module "jstat" {
  interface Family {
    pdf(x: number, first: number, second: number): number;
  }
  const jStat: { beta: Family; gamma: Family };
  export default jStat;
}
