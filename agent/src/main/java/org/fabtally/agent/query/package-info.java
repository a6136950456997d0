/**
 * What all queries share: the {@link org.fabtally.agent.query.Request}, what it is answered from, and how answers name
 * ports and state their range. The queries themselves lie in the packages below, by subject.
 */
package org.fabtally.agent.query;
