package org.fabtally.agent.check;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Report;

/**
 * All that an answer of check or scan shows.
 *
 * @param cableFacts what the site's list says of the cable at some ends
 */
public record CheckResult(Report report, Verdict verdict, Function<List<End>, Map<String, String>> cableFacts) {}
