"""What trees and panels share: the table of judgments, aggregators, cross-fitting, intervals and the audit."""
