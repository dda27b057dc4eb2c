select * into "#stage1" from (select "id", "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "id", "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
select * into "#stage2" from (select "id", "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "id", "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
INSERT BULK "#stage1" ([id] INT , [code] NVARCHAR(9) , [n] INT , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 1, N'a', 1, 0
-- 1, N'a', 2, 1
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
select 1 from "dbo"."t" where 1 = 1
select "#stage1"."millrace_row", "#stage1"."code", "t"."code" from "#stage1", "dbo"."t" where "t"."code" = "#stage1"."code" and cast("t"."code" as varbinary(max)) <> cast("#stage1"."code" as varbinary(max)) order by 1
insert into "#stage2" ("id", "code", "n", "millrace_row") select "id", "code", "n", "millrace_row" from "#stage1" where not exists (select 1 from "dbo"."t" where "t"."code" = "#stage1"."code" and ("t"."id" = "#stage1"."id" or "t"."id" is null and "#stage1"."id" is null) and ("t"."n" = "#stage1"."n" or "t"."n" is null and "#stage1"."n" is null))
select "code", max("millrace_row") from "#stage1" where exists (select 1 from "#stage2" where "#stage1"."code" = "#stage2"."code") group by "code" having count(*) > 1
select * into "#stage3" from (select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
insert into "#stage3" ("code", "millrace_row") select "code", max("millrace_row") from "#stage1" where exists (select 1 from "#stage2" where "#stage1"."code" = "#stage2"."code") group by "code" having count(*) > 1
select "#stage2"."millrace_row", "#stage2"."code", "#stage3"."code" from "#stage2", "#stage3" where "#stage3"."code" = "#stage2"."code" and cast("#stage3"."code" as varbinary(max)) <> cast("#stage2"."code" as varbinary(max)) order by 1
delete from "#stage2" where exists (select 1 from "#stage3" where "#stage2"."code" = "#stage3"."code" and "#stage3"."millrace_row" > "#stage2"."millrace_row")
drop table if exists "#stage3"
select "#stage2"."millrace_row", "#stage2"."id", "t"."id" from "#stage2", "dbo"."t" where "t"."code" = "#stage2"."code" and "t"."id" <> "#stage2"."id" order by 1
update "dbo"."t" set "n" = "#stage2"."n" from "#stage2" where "t"."code" = "#stage2"."code"
set identity_insert "dbo"."t" on
insert into "dbo"."t" ("id", "code", "n") select "id", "code", "n" from "#stage2" where not exists (select 1 from "dbo"."t" where "t"."code" = "#stage2"."code") order by "millrace_row"
set identity_insert "dbo"."t" off
drop table if exists "#stage2"
drop table if exists "#stage1"
IF @@TRANCOUNT > 0 COMMIT TRAN
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
alter table "dbo"."t" add "added" bit null
IF @@TRANCOUNT > 0 COMMIT TRAN
