/** English function words, and what is left of contractions once the apostrophe is gone. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again against all also am an and any are aren as at be because been before being below between
  both but by can cannot could couldn d did didn do does doesn doing don down during each else few for from further had
  hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself just ll
  m many me might more most much must my myself no nor not now of off on once only or other our ours ourselves out over
  own re s same shall she should shouldn so some such t than that the their theirs them themselves then there these they
  this those through to too under until up us ve very was wasn we were weren what when where whether which while who
  whom whose why will with would wouldn yes you your yours yourself yourselves`.split(/\s+/),
)
